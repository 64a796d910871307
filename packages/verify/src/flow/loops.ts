/**
 * Follows a loop's body once, from a head at which whatever the loop may change is unknown but for the values
 * that earlier passes saw it carry round. The whole body is followed again until those grow no more, so nesting
 * does not multiply the work.
 */
import { type CodeNode, type Local, walk } from "@soma/lang";
import { isSlotWrite } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Store } from "../code/changes";
import { remembered } from "../collections";
import { ANYTHING, type Estimate, estimate, isEmpty, isWithin, join, NOTHING, widen } from "../intervals/estimate";
import { between, difference, hull, type Interval, point, sum } from "../intervals/interval";
import { assume } from "./assume";
import { Progress } from "./counters";
import { evaluate, evaluateCondition, LIST_OF } from "./expressions";
import type { Variable } from "./knowledge";
import type { Run } from "./run";
import { executeBlock } from "./statements";
import { beginStep, forget } from "./stores";
import type { Term } from "./terms";

type Loop = syntax.For | syntax.While;

/** What a loop may change, by its text. */
interface Footprint {
  readonly locals: Set<Local>;
  /** For a variable whose one assignment is such as `i += 1`, and in no branch, its step. */
  readonly steps: Map<Variable, bigint | undefined>;
  readonly stores: Set<Store>;
  endsStep: boolean;
  jumps: number;
}

/** Past this many `break`s and `continue`s, looking at every variable at each of them would take quadratic time. */
const MAX_EXACT_JUMPS = 32;

export function executeFor(node: syntax.For, run: Run): void {
  const { known, world } = run;
  const items = itemsOf(node.source, evaluate(node.source, run), run);
  if (!known.isReachable) return;
  new Head(node, footprintOf(node, run), run).followRound((carry) => {
    known.set(world.program.locals.get(node.variable) as Local, known.terms.unknown(isEmpty(items) ? ANYTHING : items));
    executeBlock(node.body, { ...run, jump: carry });
    carry();
  });
}

export function executeWhile(node: syntax.While, outer: Run): void {
  const { known } = outer;
  const footprint = footprintOf(node, outer);
  const before = known.terms.now;
  const head = new Head(node, footprint, outer);
  const progress = new Progress(node, footprint.locals, before, outer);
  const run = { ...outer, counters: [...outer.counters, ...progress.counters] };
  let mayBreak = false;
  const exhausted = known.explore(() => {
    const condition = evaluateCondition(node.condition, run);
    head.followRound((carry) => {
      const jump = (kind: syntax.Jump["kind"]): void => {
        if (!known.isReachable) return;
        carry();
        if (kind === "break") mayBreak = true;
        else progress.endRound();
      };
      assume(condition, true, known);
      progress.beginRound(condition);
      executeBlock(node.body, { ...run, jump });
      jump("continue");
    });
    assume(condition, false, known);
  });
  // What a `break` leaves has been carried to the head.
  known.merge([exhausted, mayBreak ? known.explore(() => {}) : undefined]);
  outer.observer?.loop(node, node.bound === undefined ? progress.obstacle() : undefined);
}

/** The values that a loop's variables may have when a round begins. Making one enters the loop. */
class Head {
  readonly #values = new Map<Variable, Estimate>();
  /** What earlier passes over the body have carried round. */
  readonly #seen: Map<Variable, Estimate>;

  constructor(
    node: Loop,
    private readonly footprint: Footprint,
    private readonly run: Run,
  ) {
    const { locals, steps, stores, endsStep } = footprint;
    const { known, carried } = run;
    if (endsStep) beginStep(run);
    else for (const store of stores) if (run.stores.has(store)) forget(store, run);
    this.#seen = remembered(carried.values, node, () => new Map());
    const moves = run.counters.filter(({ local }) => locals.has(local)).map(({ moved }) => moved);
    for (const variable of [...locals, ...moves]) {
      const entering = known.get(variable);
      if (!entering) continue;
      const expected = afterSteps(known.estimateOf(entering), steps.get(variable));
      const value = carried.isAbandoned ? ANYTHING : join(expected, this.#seen.get(variable) ?? NOTHING);
      this.#values.set(variable, value);
      known.set(variable, known.terms.unknown(value, [entering]));
    }
  }

  /** Follows the body and then forgets it. `follow` calls `carry` wherever a round ends. */
  followRound(follow: (carry: () => void) => void): void {
    const { known } = this.run;
    if (this.footprint.jumps <= MAX_EXACT_JUMPS) {
      known.suppose(() => follow(() => this.#carryAll()));
      return;
    }
    // The condition of a `while` may have assigned some already.
    this.#carryAll();
    for (const [variable, value] of known.valuesGiven(() => follow(() => {}))) this.#carry(variable, value);
  }

  #carryAll(): void {
    const { known } = this.run;
    if (!known.isReachable) return;
    for (const [variable, head] of this.#values) {
      const term = known.get(variable) as Term;
      if (!isWithin(known.estimateOf(term, 0), head)) this.#carry(variable, known.estimateOf(term));
    }
  }

  #carry(variable: Variable, value: Estimate): void {
    const head = this.#values.get(variable);
    if (!head || isWithin(value, head)) return;
    const widened = widen(head, value);
    this.#values.set(variable, widened);
    this.#seen.set(variable, join(this.#seen.get(variable) ?? NOTHING, widened));
    this.run.carried.hasGrown = true;
  }
}

/**
 * A counter that starts at one number leaves it in the first round, and widening it at once spares a second pass.
 * One that starts in a range is left alone, since a test in the loop may keep it there.
 */
function afterSteps(start: Estimate, step: bigint | undefined): Estimate {
  const { ints } = start;
  return step && ints && ints.low === ints.high ? widen(start, estimate({ ints: sum(ints, point(step)) })) : start;
}

function footprintOf(loop: Loop, { world, stores }: Run): Footprint {
  const { bindings, slotAccesses, calls, emits } = world.program;
  const found: Footprint = { locals: new Set(), steps: new Map(), stores: new Set(), endsStep: false, jumps: 0 };
  const unconditional = new Set(loop.body.statements);
  const noteAssignment = (node: syntax.Assign): void => {
    const binding = bindings.get(node.target);
    if (binding?.kind !== "local") return;
    const step = unconditional.has(node) && !found.locals.has(binding.local) ? stepOf(node) : undefined;
    found.steps.set(binding.local, step);
    found.locals.add(binding.local);
  };
  const visit = (node: CodeNode): boolean => {
    if (node.kind === "assign") noteAssignment(node);
    if (node.kind === "break" || node.kind === "continue") found.jumps++;
    const access = node.kind === "assign" || node.kind === "call" ? slotAccesses.get(node) : undefined;
    if (access && isSlotWrite(access)) found.stores.add(access.slot);
    const site = node.kind === "call" ? calls.get(node) : node.kind === "emit" ? emits.get(node) : undefined;
    if (!site) return node.kind !== "lambda";
    if ("transition" in site && site.transition) found.stores.add(site.transition.machine);
    for (const store of world.changedBy(site, stores)) found.stores.add(store);
    found.endsStep ||= world.mayEndStep(site);
    return true;
  };
  if (loop.kind === "while") walk(loop.condition, visit);
  walk(loop.body, visit);
  return found;
}

function stepOf({ operator, value }: syntax.Assign): bigint | undefined {
  if (value.kind !== "int") return undefined;
  return operator === "+" ? value.value : operator === "-" ? -value.value : undefined;
}

function itemsOf(source: syntax.Expression, term: Term, { known, world }: Run): Estimate {
  const access = world.program.slotAccesses.get(source);
  // The name of a slot may also be that of a variable which hides it at times.
  const isSlot = source.kind === "name" && world.program.bindings.get(source)?.kind === "slot";
  if (access && (access.operation === "values" || (isSlot && access.slot.shape === "list")))
    return world.boundsOf(access.slot).values;
  const operands = term.operands.map((operand) => known.estimateOf(operand));
  if (term.operator === LIST_OF) return operands.reduce(join, NOTHING);
  if (term.operator !== "range") return ANYTHING;
  const [from, to, step] = operands.map(({ ints }) => ints);
  return estimate({ ints: from && to && rangeItems(from, to, operands.length > 2 ? step : point(1n)) });
}

function rangeItems(from: Interval, to: Interval, step: Interval | undefined): Interval | undefined {
  const upward = step && step.high > 0 ? between(from.low, difference(to, point(1n)).high) : undefined;
  const downward = step && step.low < 0 ? between(sum(to, point(1n)).low, from.high) : undefined;
  return hull(upward, downward);
}
