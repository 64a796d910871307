/**
 * What is known at one point of a body: the term that each variable stands for, and an estimate of each term.
 *
 * There is one copy, with a trail of its changes. A branch is explored and then undone, and branches are merged
 * by what they changed, so an `if` costs as much as its own text however much is known around it.
 */
import { append } from "../collections";
import { type Estimate, isEmpty, join, meet } from "../intervals/estimate";
import { type Term, Terms } from "./terms";

/** Anything whose value changes as code runs: a local, a slot's content or size, the value of a branch. */
export type Variable = object;

interface Held {
  readonly term: Term;
  readonly value: Estimate;
}

/** What one way through a piece of code changed. A way that nothing gets to the end of is `undefined`. */
export interface Path {
  readonly variables: ReadonlyMap<Variable, Held>;
  readonly facts: ReadonlyMap<Term, Estimate>;
}

type Change =
  | { readonly variable: Variable; readonly before: Term | undefined }
  | { readonly term: Term; readonly before: Estimate | undefined };

/** How many operations deep a term is computed again, in case more has been learnt of its operands since. */
const RECOMPUTED_DEPTH = 2;

export class Knowledge {
  readonly terms = new Terms();
  /** False after a `return`, or a condition that cannot hold. */
  isReachable = true;
  readonly #variables = new Map<Variable, Term | undefined>();
  /** By the id of the term. */
  readonly #facts: (Estimate | undefined)[] = [];
  readonly #trail: Change[] = [];
  /** Within `valuesGiven`, all the values that each variable has been given. */
  #history: Map<Variable, Estimate> | undefined;

  get(variable: Variable): Term | undefined {
    return this.#variables.get(variable);
  }

  set(variable: Variable, term: Term): void {
    this.#trail.push({ variable, before: this.#variables.get(variable) });
    this.#variables.set(variable, term);
    if (this.#history) this.#record(variable, this.estimateOf(term));
  }

  estimateOf(term: Term, depth = RECOMPUTED_DEPTH): Estimate {
    const recorded = this.#facts[term.id] ?? term.bounds;
    if (!term.operation || depth === 0) return recorded;
    const operands = term.operands.map((operand) => this.estimateOf(operand, depth - 1));
    return meet(recorded, term.operation(operands).value);
  }

  /** Whether every run to this point has computed the term, which therefore does not raise. */
  hasComputed(term: Term): boolean {
    return this.#facts[term.id] !== undefined;
  }

  /** Records that a term, which has been computed, lies within an estimate. Gives all that is then known of it. */
  learn(term: Term, within: Estimate): Estimate {
    const before = this.#facts[term.id];
    const value = meet(before ?? term.bounds, within);
    if (value !== before) this.#trail.push({ term, before });
    this.#facts[term.id] = value;
    if (isEmpty(value)) this.isReachable = false;
    return value;
  }

  /** Follows a piece of code and then forgets it. */
  suppose<Outcome>(follow: () => Outcome): Outcome {
    const [start, { isReachable }] = [this.#trail.length, this];
    const outcome = follow();
    while (this.#trail.length > start) {
      const change = this.#trail.pop() as Change;
      if ("term" in change) this.#facts[change.term.id] = change.before;
      else this.#variables.set(change.variable, change.before);
    }
    this.isReachable = isReachable;
    return outcome;
  }

  /** Follows a piece of code, and gives what it changed. `pathHere` gives the same for a way that leaves it early. */
  explore(follow: (pathHere: () => Path | undefined) => void): Path | undefined {
    const start = this.#trail.length;
    const pathHere = (): Path | undefined => this.#pathSince(start);
    return this.suppose(() => {
      follow(pathHere);
      return pathHere();
    });
  }

  /** Goes on from the end of any of these paths, which were explored from here. */
  merge(explored: readonly (Path | undefined)[]): void {
    const paths = explored.filter((path) => path !== undefined);
    const [first] = paths;
    if (!first) {
      this.isReachable = false;
      return;
    }
    const changed = new Map<Variable, Held[]>();
    for (const { variables } of paths) for (const [variable, held] of variables) append(changed, variable, held);
    const merged = new Map<Variable, Term | undefined>();
    for (const [variable, held] of changed) merged.set(variable, this.#mergedTerm(variable, held, paths));
    for (const term of first.facts.keys()) {
      const value = factOnAll(paths, term);
      if (value) this.learn(term, value);
    }
    for (const [variable, term] of merged) if (term) this.set(variable, term);
  }

  /** Follows code that may stop anywhere. All that is known afterwards is which values each variable has had. */
  attempt(follow: () => void): void {
    for (const [variable, value] of this.valuesGiven(follow)) {
      const before = this.get(variable);
      if (before) this.set(variable, this.terms.unknown(join(this.estimateOf(before), value), [before]));
    }
  }

  /** Follows a piece of code and then forgets it, but for all the values that it gave to each variable. */
  valuesGiven(follow: () => void): ReadonlyMap<Variable, Estimate> {
    const [outer, history] = [this.#history, new Map<Variable, Estimate>()];
    this.#history = history;
    this.suppose(follow);
    this.#history = outer;
    for (const [variable, value] of history) this.#record(variable, value);
    return history;
  }

  #record(variable: Variable, value: Estimate): void {
    this.#history?.set(variable, join(this.#history.get(variable) ?? value, value));
  }

  #pathSince(start: number): Path | undefined {
    if (!this.isReachable) return undefined;
    const path = { variables: new Map<Variable, Held>(), facts: new Map<Term, Estimate>() };
    for (const change of this.#trail.slice(start)) {
      if ("term" in change) {
        path.facts.set(change.term, this.#facts[change.term.id] as Estimate);
      } else if (!path.variables.has(change.variable)) {
        const term = this.#variables.get(change.variable) as Term;
        path.variables.set(change.variable, { term, value: this.estimateOf(term) });
      }
    }
    return path;
  }

  /** Absent if some path leaves the variable without a value. */
  #mergedTerm(variable: Variable, assigned: readonly Held[], paths: readonly Path[]): Term | undefined {
    const held = [...assigned];
    const before = this.get(variable);
    for (const { variables, facts } of assigned.length < paths.length ? paths : []) {
      if (variables.has(variable)) continue;
      if (!before) return undefined;
      const learnt = facts.get(before);
      held.push({ term: before, value: learnt ?? this.estimateOf(before) });
      // The other paths that leave it alone can only know more of it than this one.
      if (!learnt) break;
    }
    const terms = held.map(({ term }) => term);
    if (terms.every((term) => term === terms[0])) return terms[0];
    return this.terms.unknown(held.map(({ value }) => value).reduce(join), terms);
  }
}

/** Absent unless every path has learnt something of the term. */
function factOnAll(paths: readonly Path[], term: Term): Estimate | undefined {
  let joined: Estimate | undefined;
  for (const { facts } of paths) {
    const value = facts.get(term);
    if (!value) return undefined;
    joined = join(joined ?? value, value);
  }
  return joined;
}
