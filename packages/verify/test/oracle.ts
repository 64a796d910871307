/**
 * The graph properties by brute force, sharing nothing with the verifier: it expands every wildcard,
 * lists every simple path, and reads each property off that list together with all of its counterexamples.
 */
import type { PathCounterexample, Property, Verdict } from "../src";
import { leaves, mentioned, type RandomMachine, type RandomProperties } from "./random-machines";

export interface Expectation {
  verdict: Verdict;
  counterexamples: PathCounterexample[];
}

type Path = string[];

const last = (path: Path) => path.at(-1) as string;
const only = (verdict: Verdict): Expectation => ({ verdict, counterexamples: [] });
const unless = (counterexamples: PathCounterexample[]): Expectation => ({
  verdict: counterexamples.length > 0 ? "failed" : "proven",
  counterexamples,
});
const unlessPaths = (paths: Path[]) => unless(paths.map((path) => ({ path })));

export class Oracle {
  readonly states: string[];
  readonly paths: Path[];
  readonly finals: string[];

  constructor(readonly machine: RandomMachine) {
    this.states = machine.variants ?? mentioned(machine);
    this.paths = this.simplePaths([machine.initial]);
    this.finals = machine.finals ?? mentioned(machine).filter((state) => this.successors(state).length === 0);
  }

  expectations(properties: RandomProperties) {
    const { eventually, never, always, after } = properties;
    const expected: Partial<Record<Property, Expectation>> = {
      reachability: this.reachability(properties),
      deadlock_freedom: unlessPaths(this.paths.filter((path) => this.isStuck(last(path)))),
      liveness: this.liveness(),
      eventually: unless(this.escapes(this.machine.initial, eventually)),
      after_never: this.after(after.state, this.sequels(after.state, after.never)),
      after_eventually: this.after(after.state, this.escapes(after.state, after.eventually)),
      precedence: this.precedence(properties),
    };
    if (never.length > 0) expected.never = unlessPaths(this.paths.filter((path) => never.includes(last(path))));
    if (always.length > 0) expected.always = unlessPaths(this.paths.filter((path) => !always.includes(last(path))));
    return expected;
  }

  firstEdge(from: string, to: string) {
    return this.machine.edges.find((edge) => edge.to === to && leaves(edge, from));
  }

  successors(from: string) {
    return this.states.filter((to) => this.firstEdge(from, to));
  }

  simplePaths(path: Path): Path[] {
    const fresh = this.successors(last(path)).filter((state) => !path.includes(state));
    return [path, ...fresh.flatMap((state) => this.simplePaths([...path, state]))];
  }

  pathsTo(state: string) {
    return this.paths.filter((path) => last(path) === state);
  }

  reachability({ never, always }: RandomProperties) {
    const wanted = this.states.filter((s) => !never.includes(s) && (always.length === 0 || always.includes(s)));
    return only(wanted.every((state) => this.pathsTo(state).length > 0) ? "proven" : "failed");
  }

  isStuck(state: string) {
    const guards = this.successors(state).map((to) => this.firstEdge(state, to)?.guard);
    const opens = guards.some((guard) => (typeof guard === "object" ? guard.onlyFrom === state : guard !== "closed"));
    return !opens && !this.finals.includes(state);
  }

  liveness() {
    const goals = this.finals.length > 0 ? this.finals : [this.machine.initial];
    const lost = this.states.filter((s) => !this.simplePaths([s]).some((path) => goals.includes(last(path))));
    const paths = lost.flatMap((state) => this.pathsTo(state));
    return this.finals.length === 0 && paths.length > 0 ? only("unproven") : unlessPaths(paths);
  }

  escapes(from: string, goals: string[]): PathCounterexample[] {
    const avoiding = this.simplePaths([from]).filter((path) => !path.some((state) => goals.includes(state)));
    return avoiding.flatMap((path) => {
      const next = this.successors(last(path));
      return next.length === 0
        ? [{ path }]
        : next.filter((s) => path.includes(s)).map((loopsTo) => ({ path, loopsTo }));
    });
  }

  sequels(from: string, forbidden: string[]): PathCounterexample[] {
    const stutters = this.machine.edges.some((e) => e.from === "*" && e.to === from && !e.except.includes(from));
    const paths = this.simplePaths([from]).flatMap((path) => this.successors(last(path)).map((s) => [...path, s]));
    if (stutters) paths.push([from, from]);
    return paths.filter((path) => forbidden.includes(last(path))).map((path) => ({ path }));
  }

  /** Longer ways to the subject cannot make a shortest counterexample, and would multiply the list. */
  after(subject: string, endings: PathCounterexample[]) {
    const ways = this.pathsTo(subject);
    if (ways.length === 0) return only("unproven");
    const shortest = ways.filter(({ length }) => length === Math.min(...ways.map((way) => way.length)));
    return unless(shortest.flatMap((way) => endings.map((end) => ({ ...end, path: [...way, ...end.path.slice(1)] }))));
  }

  precedence({ before: { state, requires, requiresAll } }: RandomProperties) {
    const ways = this.pathsTo(state);
    const bypasses = ways.filter((path) =>
      requires ? !requires.some((s) => path.includes(s)) : !requiresAll?.every((s) => path.includes(s)),
    );
    const isVacuous = ways.length === 0 || (requires ?? requiresAll)?.includes(state);
    return bypasses.length === 0 && isVacuous ? only("unproven") : unlessPaths(bypasses);
  }
}
