/**
 * Follows a loop's body once, from a head at which whatever the loop may change is unknown but for the values
 * that earlier passes saw it carry round. The whole body is followed again until those grow no more, so nesting
 * does not multiply the work.
 */
import { type CodeNode, isSlotWrite, type Local, walk } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { ANYTHING, type Estimate, estimate, isEmpty, isWithin, join, NOTHING, widen } from "../intervals/estimate";
import { between, difference, hull, type Interval, point, sum } from "../intervals/interval";
import { assume } from "./assume";
import { Progress } from "./counters";
import { evaluate, evaluateCondition, LIST_OF } from "./expressions";
import type { Variable } from "./knowledge";
import type { Run, Store } from "./run";
import { executeBlock } from "./statements";
import { beginStep, forget } from "./stores";
import type { Term } from "./terms";

type Loop = syntax.For | syntax.While;

interface Changes {
  readonly locals: Set<Local>;
  readonly stores: Set<Store>;
  endsStep: boolean;
}

export function executeFor(node: syntax.For, run: Run): void {
  const { known, world } = run;
  const items = itemsOf(node.source, evaluate(node.source, run), run);
  if (!known.isReachable) return;
  const carry = enterLoop(node, changesIn([node.body], run), run);
  known.suppose(() => {
    known.set(world.program.locals.get(node.variable) as Local, known.terms.unknown(isEmpty(items) ? ANYTHING : items));
    executeBlock(node.body, { ...run, jump: carry });
    carry();
  });
}

export function executeWhile(node: syntax.While, outer: Run): void {
  const { known } = outer;
  const changes = changesIn([node.condition, node.body], outer);
  const before = known.terms.now;
  const carry = enterLoop(node, changes, outer);
  const progress = new Progress(node, changes.locals, before, outer);
  const run = { ...outer, counters: [...outer.counters, ...progress.counters] };
  let mayBreak = false;
  const jump = (kind: syntax.Jump["kind"]): void => {
    if (!known.isReachable) return;
    carry();
    if (kind === "break") mayBreak = true;
    else progress.endRound();
  };
  const exhausted = known.explore(() => {
    const condition = evaluateCondition(node.condition, run);
    known.suppose(() => {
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

/** Makes the head of the loop. Gives what to call wherever a round ends. */
function enterLoop(node: Loop, { locals, stores, endsStep }: Changes, run: Run): () => void {
  const { known, carried } = run;
  if (endsStep) beginStep(run);
  else for (const store of run.stores) if (stores.has(store)) forget(store, run);
  const seen = carried.values.get(node) ?? new Map<Variable, Estimate>();
  carried.values.set(node, seen);
  const moves = run.counters.filter(({ local }) => locals.has(local)).map(({ moved }) => moved);
  const heads = new Map<Variable, Estimate>();
  for (const variable of [...locals, ...moves]) {
    const entering = known.get(variable);
    if (!entering) continue;
    const head = carried.isAbandoned ? ANYTHING : join(known.estimateOf(entering), seen.get(variable) ?? NOTHING);
    heads.set(variable, head);
    known.set(variable, known.terms.unknown(head, [entering]));
  }
  return () => {
    for (const [variable, head] of known.isReachable ? heads : []) {
      const term = known.get(variable) as Term;
      if (isWithin(known.estimateOf(term, 0), head)) continue;
      const value = known.estimateOf(term);
      if (isWithin(value, head)) continue;
      heads.set(variable, widen(head, value));
      seen.set(variable, join(seen.get(variable) ?? NOTHING, widen(head, value)));
      carried.hasGrown = true;
    }
  };
}

function changesIn(parts: readonly (syntax.Block | syntax.Expression)[], { world, stores }: Run): Changes {
  const { bindings, slotAccesses, calls, emits } = world.program;
  const changes: Changes = { locals: new Set(), stores: new Set(), endsStep: false };
  const visit = (node: CodeNode): boolean => {
    const binding = node.kind === "assign" ? bindings.get(node.target) : undefined;
    if (binding?.kind === "local") changes.locals.add(binding.local);
    const access = node.kind === "assign" || node.kind === "call" ? slotAccesses.get(node) : undefined;
    if (access && isSlotWrite(access)) changes.stores.add(access.slot);
    const site = node.kind === "call" ? calls.get(node) : node.kind === "emit" ? emits.get(node) : undefined;
    if (!site) return node.kind !== "lambda";
    if ("transition" in site && site.transition) changes.stores.add(site.transition.machine);
    for (const store of world.changedBy(site, stores)) changes.stores.add(store);
    changes.endsStep ||= world.mayEndStep(site);
    return true;
  };
  for (const part of parts) walk(part, visit);
  return changes;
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
