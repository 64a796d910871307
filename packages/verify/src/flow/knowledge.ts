/**
 * What is known at one point of a body: the term that each variable stands for, and an estimate of each term.
 *
 * There is one copy, with a trail of its changes. A branch is explored and then undone, and branches are merged
 * by what they changed, so an `if` costs as much as its own text however much is known around it.
 */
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
  readonly #variables = new Map<Variable, Term>();
  readonly #facts = new Map<Term, Estimate>();
  readonly #trail: Change[] = [];
  /** Within a `try`, all the values that each variable has been given. */
  #history: Map<Variable, Estimate> | undefined;

  get(variable: Variable): Term | undefined {
    return this.#variables.get(variable);
  }

  set(variable: Variable, term: Term): void {
    this.#trail.push({ variable, before: this.#variables.get(variable) });
    this.#variables.set(variable, term);
    if (!this.#history) return;
    const value = this.estimateOf(term);
    this.#history.set(variable, join(this.#history.get(variable) ?? value, value));
  }

  estimateOf(term: Term, depth = RECOMPUTED_DEPTH): Estimate {
    const { operation, operands } = term;
    const recorded = this.#facts.get(term) ?? term.bounds;
    if (!operation || depth === 0) return recorded;
    return meet(recorded, operation(...operands.map((operand) => this.estimateOf(operand, depth - 1))).value);
  }

  /** Whether every run to this point has computed the term, which therefore does not raise. */
  hasComputed(term: Term): boolean {
    return this.#facts.has(term);
  }

  /** Records that a term, which has been computed, lies within an estimate. Gives all that is then known of it. */
  learn(term: Term, within: Estimate): Estimate {
    const before = this.#facts.get(term);
    const value = meet(before ?? term.bounds, within);
    this.#trail.push({ term, before });
    this.#facts.set(term, value);
    if (isEmpty(value)) this.isReachable = false;
    return value;
  }

  /** Follows a piece of code and then forgets it. */
  suppose<Outcome>(follow: () => Outcome): Outcome {
    const [start, { isReachable }] = [this.#trail.length, this];
    const outcome = follow();
    for (const change of this.#trail.splice(start).reverse()) {
      if ("variable" in change) restore(this.#variables, change.variable, change.before);
      else restore(this.#facts, change.term, change.before);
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
    const changed = new Set(paths.flatMap(({ variables }) => [...variables.keys()]));
    const merged = [...changed].map((variable) => [variable, this.#mergedTerm(variable, paths)] as const);
    for (const term of first.facts.keys()) {
      const estimates = paths.flatMap(({ facts }) => facts.get(term) ?? []);
      if (estimates.length === paths.length) this.learn(term, estimates.reduce(join));
    }
    for (const [variable, term] of merged) if (term) this.set(variable, term);
  }

  /** Follows code that may stop anywhere. All that is known afterwards is which values each variable has had. */
  attempt(follow: () => void): void {
    const [outer, history] = [this.#history, new Map<Variable, Estimate>()];
    this.#history = history;
    this.suppose(follow);
    this.#history = outer;
    for (const [variable, value] of history) {
      const before = this.get(variable);
      if (before) this.set(variable, this.terms.unknown(join(this.estimateOf(before), value), [before]));
    }
  }

  #pathSince(start: number): Path | undefined {
    if (!this.isReachable) return undefined;
    const path = { variables: new Map<Variable, Held>(), facts: new Map<Term, Estimate>() };
    for (const change of this.#trail.slice(start)) {
      if ("term" in change) {
        path.facts.set(change.term, this.#facts.get(change.term) as Estimate);
      } else if (!path.variables.has(change.variable)) {
        const term = this.#variables.get(change.variable) as Term;
        path.variables.set(change.variable, { term, value: this.estimateOf(term) });
      }
    }
    return path;
  }

  /** Absent if some path leaves the variable without a value. */
  #mergedTerm(variable: Variable, paths: readonly Path[]): Term | undefined {
    const before = this.get(variable);
    const held: Held[] = [];
    for (const { variables, facts } of paths) {
      const kept = before && { term: before, value: facts.get(before) ?? this.estimateOf(before) };
      const after = variables.get(variable) ?? kept;
      if (!after) return undefined;
      held.push(after);
    }
    const terms = held.map(({ term }) => term);
    if (terms.every((term) => term === terms[0])) return terms[0];
    return this.terms.unknown(held.map(({ value }) => value).reduce(join), terms);
  }
}

function restore<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
