/** Runs of a growing number of calls from empty storage, as terms. Every call but the last commits. */
import { type Rule, typeText } from "@soma/lang";
import { type Entry, enter } from "../execute/entries";
import type { Liking, RuleGoal, Sighting } from "../execute/journal";
import { freshKeys, ruleHolds } from "../execute/judge";
import { Run, type Setting } from "../execute/run";
import type { Choice, Option, Script } from "../execute/script";
import { and, atMost, equals, not, or, within } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import { emptyStore } from "../values/tables";
import { is, make, part, UNIT } from "../values/value";

/** A question for the solver: can these calls break the rule? */
export interface Candidate {
  readonly breaks: Term;
  readonly calls: readonly Choice[];
  readonly sightings: readonly Sighting[];
  readonly preferences: readonly Liking[];
  readonly run: Run;
  /** The same question of just these entry points, one for each call. It is a small fraction of the size. */
  narrowedTo(entries: readonly Entry[]): Candidate;
}

export class Unrolling {
  private readonly run: Run;
  readonly #keys: readonly Term[];
  readonly #calls: Choice[] = [];

  /** `preparers` are the calls that may come before the last, or while it waits. */
  constructor(
    private readonly rule: Rule,
    private readonly preparers: readonly Entry[],
    private readonly setting: Setting,
  ) {
    this.run = new Run(
      { ...setting, claims: [{ rule, isLemma: false }], watched: new Set() },
      emptyStore(setting.program),
    );
    this.#keys = freshKeys(rule);
  }

  /** Adds a call to those that come first. A shorter run has been ruled out, so a state rule still holds after it. */
  extend(entries = this.preparers): void {
    const { run, rule } = this;
    this.#calls.push(this.#choose(entries, false));
    if (rule.kind === "state") run.assume(ruleHolds(rule, this.#keys, run.state, run));
  }

  /** The calls so far, and then one of these. */
  endingIn(suspects: readonly Entry[], isInterleaved: boolean): Candidate {
    const { run, rule } = this;
    const { state, journal } = run;
    const [seen, preferred] = [journal.sightings.length, journal.preferences.length];
    const breaches: Term[] = [];
    const last = this.#choose(suspects, isInterleaved, ({ state: end }) => {
      breaches.push(and(end.when, not(ruleHolds(rule, this.#keys, end, run))));
    });
    const candidate = {
      breaks: or(...breaches),
      calls: [...this.#calls, last],
      sightings: [...journal.sightings],
      preferences: [...journal.preferences],
      run,
      narrowedTo: (entries: readonly Entry[]): Candidate => {
        const narrow = new Unrolling(rule, this.preparers, this.setting);
        for (const entry of entries.slice(0, -1)) narrow.extend([entry]);
        return narrow.endingIn(entries.slice(-1), isInterleaved);
      },
    };
    [run.state, journal.sightings.length, journal.preferences.length] = [state, seen, preferred];
    return candidate;
  }

  #choose(entries: readonly Entry[], isInterleaved: boolean, onCommit?: (goal: RuleGoal) => void): Choice {
    const { run } = this;
    const outer = run.script;
    const [which, now] = [variable("Int"), variable("Int")];
    const script: Script = { happenings: [], now, interleave: isInterleaved ? this.#interleaver() : undefined };
    const shared = new Map<string, Term>();
    const options = entries.map((entry) => ({ entry, args: this.#argumentsOf(entry, shared) }));
    run.assume(
      and(within(which, 0n, BigInt(entries.length)), atMost(outer?.now ?? this.#calls.at(-1)?.script.now ?? 0n, now)),
    );
    run.script = script;
    const play =
      ({ entry, args }: Option) =>
      (): Term => {
        const { ruleGoals } = run.journal;
        const start = ruleGoals.length;
        run.refuel();
        this.#preferDistinct(args);
        enter(entry, args, run);
        for (const goal of ruleGoals.splice(start)) if (!goal.claim.isLemma) onCommit?.(goal);
        return UNIT;
      };
    run.cases(
      options.map((option, at) => [at === options.length - 1 || equals(which, BigInt(at)), play(option)]),
      () => UNIT,
    );
    run.script = outer;
    return { which, options, script };
  }

  /** One other call may run, at one of the places where the task lets go of the lock. */
  #interleaver(): () => void {
    const { run } = this;
    const chosen = variable("Int");
    let count = 0n;
    return () => {
      const { savepoints } = run.state;
      run.branch(equals(chosen, count++), () => {
        const { when } = run.state;
        const call = this.#choose(this.preparers, false);
        run.script?.happenings.push({ kind: "meanwhile", call, when });
        run.update({ savepoints });
        return UNIT;
      });
    };
  }

  /** Only one of the entries is called, so they can all draw on the same arguments. */
  #argumentsOf({ handler }: Entry, shared: Map<string, Term>): Term[] {
    const counts = new Map<string, number>();
    return (handler?.syntax.parameters ?? []).map(({ type }) => {
      const count = counts.get(typeText(type)) ?? 0;
      counts.set(typeText(type), count + 1);
      const name = `${count} ${typeText(type)}`;
      const value = shared.get(name) ?? this.run.types.argument(type);
      shared.set(name, value);
      return type.name === "Map" ? make("map", part("map", value)) : value;
    });
  }

  /** So that two arguments are equal in a counterexample only if that is the point. */
  #preferDistinct(args: readonly Term[]): void {
    const keys = args.filter((value) => is("text", value) === true).map((value) => part("text", value));
    for (const [at, key] of keys.entries())
      for (const other of keys.slice(0, at)) this.run.prefer(not(equals(key, other)), 5);
  }
}
