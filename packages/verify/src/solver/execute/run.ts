/**
 * A symbolic run: the current state, and the ways in which control leaves it.
 *
 * For a proof it must cover every real run. So it raises only where the runtime is sure to, and lets a `try` fail
 * anywhere. A condition that is being judged must also be shown not to raise, so there a doubt counts against it.
 */
import type { Body, Handler, Local, Program, Span } from "@soma/lang";
import { and, not } from "../smt/logic";
import { type Term, unknown, variable } from "../smt/term";
import type { Store } from "../values/tables";
import { Texts } from "../values/texts";
import { Types } from "../values/types";
import { ABSENT, text, UNIT } from "../values/value";
import type { Footprints } from "./footprints";
import type { Proposal } from "./gate";
import { type Claim, Journal, type Sighting } from "./journal";
import type { Script } from "./script";
import { type Arrival, either, join, type State, stateOn } from "./state";

/** What all the runs of one program share. */
export interface Setting {
  readonly program: Program;
  readonly footprints: Footprints;
  /** One for each rule that may be proven. */
  readonly claims: readonly Claim[];
  /** The writes and transitions whose checks are to be proven. */
  readonly watched: ReadonlySet<object>;
}

/** Where the code that is running sends each kind of exit, and what it runs as. */
export interface Context {
  /** The entry point, if it is a handler. */
  readonly entry: Handler | undefined;
  readonly isTask: boolean;
  readonly stack: readonly Body[];
  readonly returns: Arrival[];
  readonly loop: { readonly breaks: Arrival[]; readonly continues: Arrival[] } | undefined;
  /** For each open `try`, outermost first, its failures with their kinds. */
  readonly tries: readonly Arrival[][];
  /** Set while a guard, an invariant or a rule is evaluated. */
  readonly isJudging: boolean;
  readonly proposal: Proposal | undefined;
}

/** Past this many statements, calls and loops are no longer followed. */
const FUEL = 4000;

/** The weight of a preference without which a run is unlikely to be real. */
export const FAITHFUL = 100;

export class Run {
  readonly program: Program;
  readonly texts = new Texts();
  readonly types: Types;
  readonly journal = new Journal();
  state: State;
  context: Context = {
    entry: undefined,
    isTask: false,
    stack: [],
    returns: [],
    loop: undefined,
    tries: [],
    isJudging: false,
    proposal: undefined,
  };
  /** Present in a search, which looks for one real run and so may leave others out. */
  script: Script | undefined;
  #fuel = FUEL;

  constructor(
    readonly setting: Setting,
    store: Store,
  ) {
    this.program = setting.program;
    this.types = new Types(setting.program, this.texts);
    this.state = stateOn(store);
  }

  get isDead(): boolean {
    return this.state.when === false;
  }

  get hasFuel(): boolean {
    return this.#fuel > 0;
  }

  spend(): void {
    this.#fuel--;
  }

  refuel(): void {
    this.#fuel = FUEL;
  }

  update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
  }

  within<Result>(changes: Partial<Context>, work: () => Result): Result {
    const outer = this.context;
    this.context = { ...outer, ...changes };
    const result = work();
    this.context = outer;
    return result;
  }

  text(literal: string): Term {
    return text(this.texts.keyOf(literal));
  }

  read(local: Local): Term {
    return this.state.frames.at(-1)?.get(local) ?? ABSENT;
  }

  bind(local: Local, value: Term): void {
    const { frames } = this.state;
    this.update({ frames: [...frames.slice(0, -1), new Map(frames.at(-1)).set(local, value)] });
  }

  /** Drops the paths on which the condition is false. */
  assume(condition: Term): void {
    this.update({ when: and(this.state.when, condition) });
  }

  /** Sends the paths on which the condition holds elsewhere. */
  leave(to: Arrival[] | undefined, condition: Term = true, value: Term = UNIT): void {
    const when = and(this.state.when, condition);
    if (when !== false) to?.push({ state: { ...this.state, when }, value });
    this.assume(not(condition));
  }

  /** Outside any `try` the step is undone, and nothing more needs to be known of it. */
  raise(condition: Term, kind: string | Term = "type"): void {
    this.leave(this.context.tries.at(-1), condition, typeof kind === "string" ? this.text(kind) : kind);
  }

  /** For an operation that may or may not raise. */
  mayRaise(condition: Term, raises: Term = variable("Bool")): void {
    if (this.context.isJudging) this.raise(and(condition, raises));
  }

  /**
   * Any operation can fail, for its key, its size or the disk. A failure keeps only the variables and the
   * savepoint, so it is enough to allow one after each change to those. An outer `try` may fail just as soon.
   */
  mayFail(): void {
    if (this.script) return;
    for (const failures of this.context.tries) this.leave(failures, variable("Bool"), text(variable("Int")));
  }

  /** Goes on from all these ways of getting here, and the current one. */
  gather(arrivals: readonly Arrival[], value: Term = UNIT): Term {
    const joined = join([{ state: this.state, value }, ...arrivals]);
    this.state = joined.state;
    return joined.value;
  }

  branch(condition: Term, consequent: () => Term, otherwise: () => Term = () => UNIT): Term {
    if (this.isDead) return UNIT;
    if (typeof condition === "boolean") return condition ? consequent() : otherwise();
    const start = this.state;
    const [a, b] = [and(start.when, condition), and(start.when, not(condition))];
    const [first, second] = [this.#follow(start, a, consequent), this.#follow(start, b, otherwise)];
    const { state, value } = either(condition, first, second);
    this.state = first.state.when === a && second.state.when === b ? { ...state, when: start.when } : state;
    return value;
  }

  /** Takes the first case whose condition holds. Without one, and without `otherwise`, it raises `type`. */
  cases([first, ...rest]: readonly (readonly [Term, () => Term])[], otherwise?: () => Term): Term {
    if (first) return this.branch(first[0], first[1], () => this.cases(rest, otherwise));
    if (!otherwise) this.raise(true);
    return otherwise?.() ?? UNIT;
  }

  /** The result of a pure operation that is not modelled: any value, but the same for the same operands. */
  unmodelled(what: string, span: Span, name: string, operands: readonly Term[]): Term {
    const raises = unknown(`${name}_raises`, "Bool", ...operands);
    const result = unknown(name, "Val", ...operands);
    this.noteGap(what, span, [result, raises]);
    this.mayRaise(true, raises);
    return result;
  }

  noteGap(what: string, span: Span, results: readonly Term[]): void {
    this.journal.gaps.push({ what, span, when: this.state.when, results });
    this.prefer(false);
  }

  /** A run is likelier to be real if the condition holds here. */
  prefer(condition: Term, weight = FAITHFUL): void {
    if (this.script && condition !== true) this.journal.preferences.push({ when: this.state.when, condition, weight });
  }

  sight(sighting: DistributedOmit<Sighting, "when">): void {
    this.journal.sightings.push({ ...sighting, when: this.state.when });
  }

  #follow(start: State, when: Term, path: () => Term): Arrival {
    this.state = { ...start, when };
    const value = this.isDead ? UNIT : path();
    return { state: this.state, value };
  }
}

type DistributedOmit<Union, Key extends string> = Union extends unknown ? Omit<Union, Key> : never;
