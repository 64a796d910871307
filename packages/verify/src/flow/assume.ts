/** Narrowing: what the outcome of a condition says about the terms that it was computed from. */
import type { ComparisonOperator } from "@soma/lang/syntax";
import { isComparison, isEquality, MIRRORED, narrowed, OPPOSITE } from "../intervals/comparison";
import {
  certainInts,
  type Estimate,
  estimate,
  FALSE,
  FALSY,
  isEmpty,
  isWithin,
  join,
  mayBe,
  meet,
  NAN,
  ONLY_TRUE,
  ONLY_UNIT,
  TRUE,
  UNIT,
  withoutKinds,
} from "../intervals/estimate";
import { difference, type Interval, sum } from "../intervals/interval";
import type { Knowledge } from "./knowledge";
import type { Term } from "./terms";

/** Terms share their parts, so one condition could otherwise take exponentially many steps. */
const MAX_STEPS = 200;
const STEPS_OF_A_CHOICE = 8;

interface Narrowing {
  readonly known: Knowledge;
  steps: number;
}

/** Goes on as the runs do in which a condition, which has been computed, had that outcome. */
export function assume(condition: Term, outcome: boolean, known: Knowledge): void {
  assumeWithin(condition, outcome ? ONLY_TRUE : FALSY, known);
}

export function assumeWithin(term: Term, within: Estimate, known: Knowledge): void {
  narrow(term, within, { known, steps: 0 });
}

/** `a > b` and `b < a` are one term. */
export function comparisonTerm(a: Term, operator: ComparisonOperator, b: Term, { terms }: Knowledge): Term {
  if (operator === ">" || operator === ">=") return terms.of(operator === ">" ? "<" : "<=", [b, a]);
  return terms.of(operator, isEquality(operator) && b.id < a.id ? [b, a] : [a, b]);
}

function narrow(term: Term, within: Estimate, narrowing: Narrowing): void {
  const { known } = narrowing;
  if (!known.isReachable) return;
  const value = known.learn(term, known.hasComputed(term) ? within : meet(known.estimateOf(term), within));
  const { operator, operands } = term;
  const [a, b] = operands;
  if (!a || isEmpty(value) || ++narrowing.steps > MAX_STEPS) return;
  const next = (operand: Term, estimate: Estimate): void => narrow(operand, estimate, narrowing);
  const outcome = isWithin(value, ONLY_TRUE) ? true : isWithin(value, FALSY) ? false : undefined;
  if (operator === "!" && outcome !== undefined) next(a, outcome ? FALSY : ONLY_TRUE);
  if (!b) return;
  if (operator === "??") narrowDefault(a, b, value, known, next);
  else if (operator === "+" || operator === "-") narrowSum(a, operator, b, value, known, next);
  else if (outcome === undefined) return;
  else if (operator === "&&" || operator === "||") narrowLogic(a, operator, b, outcome, narrowing, next);
  else if (isComparison(operator)) narrowComparison(a, operator, b, outcome, known, next);
}

type Next = (term: Term, within: Estimate) => void;

function narrowLogic(
  a: Term,
  operator: "&&" | "||",
  b: Term,
  outcome: boolean,
  narrowing: Narrowing,
  next: Next,
): void {
  const { known } = narrowing;
  const within = outcome ? ONLY_TRUE : FALSY;
  if (outcome === (operator === "&&")) {
    for (const operand of [a, b]) next(operand, within);
    return;
  }
  narrowing.steps += STEPS_OF_A_CHOICE;
  known.merge([a, b].map((operand) => known.explore(() => next(operand, within))));
}

function narrowComparison(
  a: Term,
  operator: ComparisonOperator,
  b: Term,
  outcome: boolean,
  known: Knowledge,
  next: Next,
): void {
  const [left, right] = [known.estimateOf(a), known.estimateOf(b)];
  next(a, narrowed(left, operator, right, outcome));
  next(b, narrowed(right, MIRRORED[operator], left, outcome));
  if (outcome || isEquality(operator) || !(mayBe(left, NAN) || mayBe(right, NAN)))
    known.learn(comparisonTerm(a, OPPOSITE[operator], b, known), estimate({ kinds: outcome ? FALSE : TRUE }));
}

/** `a ?? b` is `a`, unless that is `()` and `b` could be the result. */
function narrowDefault(a: Term, b: Term, value: Estimate, known: Knowledge, next: Next): void {
  const present = withoutKinds(value, UNIT);
  next(a, isEmpty(meet(known.estimateOf(b), value)) ? present : join(present, ONLY_UNIT));
}

function narrowSum(a: Term, operator: "+" | "-", b: Term, value: Estimate, known: Knowledge, next: Next): void {
  const [left, right, total] = [known.estimateOf(a), known.estimateOf(b), value].map(certainInts);
  if (!left || !right || !total) return;
  const within = (ints: Interval): Estimate => estimate({ ints });
  next(a, within(operator === "+" ? difference(total, right) : sum(total, right)));
  next(b, within(operator === "+" ? difference(total, left) : difference(left, total)));
}
