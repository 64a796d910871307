/** What the parts of the abstract interpreter share while they follow one body. */
import type { Body, CallSite, EmitSite, Invariant, Local, Machine, Program, Slot, SlotAccess } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Store } from "../code/changes";
import type { Routine } from "../code/entry-points";
import { isComparison } from "../intervals/comparison";
import { ANYTHING, type Estimate, isEmpty, meet } from "../intervals/estimate";
import { comparisonTerm } from "./assume";
import { Knowledge, type Variable } from "./knowledge";
import type { Term } from "./terms";

/** What holds of a slot at any moment. */
export interface SlotBounds {
  readonly values: Estimate;
  readonly size: Estimate;
}

/** What is known of the rest of the program. */
export interface World {
  readonly program: Program;
  routineOf(body: Body): Routine | undefined;
  invariantsOf(slot: Slot): readonly Invariant[];
  boundsOf(slot: Slot): SlotBounds;
  /** Those of the stores that the call or `emit` may change, however deep. */
  changedBy(site: CallSite | EmitSite, stores: ReadonlySet<Store>): Iterable<Store>;
  mayEndStep(site: CallSite | EmitSite): boolean;
}

/** Is told of each place that a run may reach, before it takes effect. What it follows it must only suppose. */
export interface Observer {
  write(access: SlotAccess, key: Term, value: Term | undefined, run: Run): void;
  call(site: CallSite, args: readonly Term[], run: Run): void;
  lambda(body: Body, run: Run): void;
  /** `obstacle` is why the loop is not shown to end. */
  loop(node: syntax.While, obstacle: string | undefined): void;
}

/** A change to stored data as an invariant sees it. */
export interface Proposal {
  readonly slot: Slot | undefined;
  readonly machine: Machine | undefined;
  readonly key: Term;
  readonly value: Term;
  /** The slot's entries afterwards. */
  readonly size: Term;
  readonly nextStatus?: Term;
}

/** The values that variables bring back to the head of each loop. They grow from one pass over a body to the next. */
export interface Carried {
  readonly values: Map<syntax.For | syntax.While, Map<Variable, Estimate>>;
  hasGrown: boolean;
  /** Set after too many passes: any variable that a loop assigns may then hold anything. */
  isAbandoned: boolean;
}

/** A local that may count a `while` loop's rounds. `moved` stands for how far it has moved in this round. */
export interface Counter {
  readonly local: Local;
  readonly moved: Variable;
}

export interface Run {
  readonly world: World;
  readonly known: Knowledge;
  readonly observer: Observer | undefined;
  readonly carried: Carried;
  /** The slots and machines whose content is followed. Each read of any other gives a new unknown. */
  readonly stores: ReadonlySet<Store>;
  /** What `break` and `continue` do. */
  readonly jump: ((kind: syntax.Jump["kind"]) => void) | undefined;
  readonly counters: readonly Counter[];
  readonly isCaught: boolean;
  /** In an invariant, the change that is being judged. */
  readonly proposal: Proposal | undefined;
  /** In a guard, the names that its caller has no variable for. */
  readonly absent: ReadonlySet<Local> | undefined;
  /** Whether something followed so far may have raised. */
  readonly doubt: { mayRaise: boolean };
}

export function newRun(world: World, parts: Partial<Run> = {}): Run {
  const {
    known = new Knowledge(),
    observer,
    carried = { values: new Map(), hasGrown: false, isAbandoned: true },
    stores = new Set(),
    jump,
    counters = [],
    isCaught = false,
    proposal,
    absent,
    doubt = { mayRaise: false },
  } = parts;
  return { world, known, observer, carried, stores, jump, counters, isCaught, proposal, absent, doubt };
}

/** Computes an operation without effects. `bounds` is what it gives if it is not modelled. */
export function apply(operator: string, operands: readonly Term[], run: Run, bounds: Estimate = ANYTHING): Term {
  const estimates = operands.map((operand) => run.known.estimateOf(operand));
  return applyTo(operator, operands, estimates, run, bounds);
}

export function applyTo(
  operator: string,
  operands: readonly Term[],
  estimates: readonly Estimate[],
  run: Run,
  bounds: Estimate = ANYTHING,
): Term {
  const { known } = run;
  const [a, b] = operands;
  const term =
    a && b && isComparison(operator)
      ? comparisonTerm(a, operator, b, known)
      : known.terms.of(operator, operands, bounds);
  // A comparison's term may have its sides the other way round.
  const result = term.operation?.(term.operands[0] === a ? estimates : estimates.toReversed());
  const value = meet(result?.value ?? bounds, known.estimateOf(term, 0));
  // It always raises. Going on as if it did not keeps a mistake from proving all that comes after it.
  if (isEmpty(value)) return unmodelled(run);
  if (result?.mayRaise !== false && !known.hasComputed(term)) run.doubt.mayRaise = true;
  known.learn(term, value);
  return term;
}

/** The result of something that may raise, and may give another value each time. */
export function unmodelled(run: Run, bounds: Estimate = ANYTHING): Term {
  run.doubt.mayRaise = true;
  return run.known.terms.unknown(bounds);
}
