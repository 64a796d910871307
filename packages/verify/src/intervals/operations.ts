/** What the operators and the builtins on numbers give, for operands that are known by their estimates. */
import { compare, type Result } from "./comparison";
import {
  ANY_FLOAT,
  ANY_INT,
  ANY_LIST,
  ANY_NUMBER,
  ANY_TEXT,
  CONDITION,
  certainInts,
  type Estimate,
  estimate,
  FALSE,
  isWithin,
  join,
  LIST,
  MAP,
  mayBe,
  mayBeFloat,
  mayBeNumber,
  meet,
  NAN,
  NOTHING,
  TRUE,
  UNIT,
  withoutKinds,
} from "./estimate";
import {
  type Bound,
  covers,
  difference,
  greater,
  hull,
  type Interval,
  lesser,
  magnitudes,
  modulus,
  NATURALS,
  point,
  product,
  remainder,
  sum,
  truncatedQuotient,
  UNBOUNDED,
} from "./interval";

export type Operation = (...operands: Estimate[]) => Result;
type OnInts = (a: Interval, b: Interval) => Interval;

const HAS_LENGTH = estimate({ kinds: LIST | MAP, texts: "any" });

/** By the operator or the builtin's name. Each is for just the number of operands that its function declares. */
const OPERATIONS: ReadonlyMap<string, Operation> = new Map<string, Operation>([
  ...(["==", "!=", "<", "<=", ">", ">="] as const).map((name): [string, Operation] => [
    name,
    (a, b) => compare(a, name, b),
  ]),
  ["+", add],
  ["-", (a, b) => arithmetic(a, b, difference)],
  ["*", (a, b) => arithmetic(a, b, product)],
  ["square", (a) => arithmetic(a, a, (x) => product(magnitudes(x, 0n), magnitudes(x, 0n)))],
  ["/", divide],
  ["%", (a, b) => dividing(b, arithmetic(a, b, remainder))],
  ["!", (a) => logic(truths(mayBe(a, FALSE | UNIT), mayBe(a, TRUE)), a)],
  ["&&", and],
  ["||", or],
  ["??", (a, b) => ({ value: mayBe(a, UNIT) ? join(withoutKinds(a, UNIT), b) : a, mayRaise: false })],
  ["abs", abs],
  ["min", (a, b) => onNumbers(extreme(a, b, lesser), a, b)],
  ["max", (a, b) => onNumbers(extreme(a, b, greater), a, b)],
  ["clamp", clamp],
  ["len", len],
  ["idiv", (a, b) => intDivision(a, b, truncatedQuotient)],
  ["floor_div", (a, b) => intDivision(a, b, floorQuotient)],
  ["mod", (a, b) => intDivision(a, b, modulus)],
  ["floor", (a) => rounded(a, Math.floor)],
  ["ceil", (a) => rounded(a, Math.ceil)],
  ["round", (a) => rounded(a, (x) => Math.sign(x) * Math.round(Math.abs(x)))],
]);

/** Absent for what is not modelled. */
export function operationOf(name: string, count: number): Operation | undefined {
  const operation = OPERATIONS.get(name);
  return operation?.length === count ? operation : undefined;
}

/** The Floats that its numbers become when they are converted. Rounding keeps their order. */
export function asFloats({ kinds, ints, floats }: Estimate): Estimate {
  const converted = ints && { low: Number(ints.low), high: Number(ints.high) };
  return estimate({ kinds: kinds & NAN, floats: hull(floats, converted) });
}

function onNumbers(value: Estimate, ...operands: Estimate[]): Result {
  return { value, mayRaise: !operands.every((operand) => isWithin(operand, ANY_NUMBER)) };
}

/** Nothing is known of a computed Float, not even that it is a number. Vectors compute too. */
function arithmetic(a: Estimate, b: Estimate, onInts: OnInts): Result {
  const ints = a.ints && b.ints && onInts(a.ints, b.ints);
  const numbers = givesFloat(a, b) ? { ...ANY_FLOAT, ints } : estimate({ ints });
  return onNumbers(mayBe(a, LIST) || mayBe(b, LIST) ? join(numbers, ANY_LIST) : numbers, a, b);
}

function givesFloat(a: Estimate, b: Estimate): boolean {
  return (mayBeFloat(a) && mayBeNumber(b)) || (mayBeFloat(b) && mayBeNumber(a));
}

function add(a: Estimate, b: Estimate): Result {
  const result = arithmetic(a, b, sum);
  return a.texts && b.texts ? { ...result, value: join(result.value, ANY_TEXT) } : result;
}

/** Two Ints give a Float unless the division is exact. */
function divide(a: Estimate, b: Estimate): Result {
  const { value, mayRaise } = arithmetic(a, b, () => UNBOUNDED);
  return dividing(b, { value: value.ints ? join(value, ANY_FLOAT) : value, mayRaise });
}

function dividing(divisor: Estimate, result: Result): Result {
  return covers(divisor.ints, point(0n)) ? { ...result, mayRaise: true } : result;
}

function intDivision(a: Estimate, b: Estimate, onInts: OnInts): Result {
  const value = estimate({ ints: a.ints && b.ints && onInts(a.ints, b.ints) });
  return dividing(b, { value, mayRaise: !certainInts(a) || !certainInts(b) });
}

function floorQuotient(a: Interval, b: Interval): Interval {
  const truncated = truncatedQuotient(a, b);
  return a.low >= 0 && b.low >= 0 ? truncated : sum(truncated, { low: -1n, high: 0n });
}

function truths(mayBeTrue: boolean, mayBeFalse: boolean): Estimate {
  return estimate({ kinds: (mayBeTrue ? TRUE : 0) | (mayBeFalse ? FALSE : 0) });
}

function logic(value: Estimate, ...conditions: Estimate[]): Result {
  return { value, mayRaise: !conditions.every((condition) => isWithin(condition, CONDITION)) };
}

function and(a: Estimate, b: Estimate): Result {
  const goesOn = mayBe(a, TRUE);
  const value = truths(goesOn && mayBe(b, TRUE), mayBe(a, FALSE | UNIT) || (goesOn && mayBe(b, FALSE | UNIT)));
  return logic(value, a, b);
}

function or(a: Estimate, b: Estimate): Result {
  const goesOn = mayBe(a, FALSE | UNIT);
  return logic(truths(mayBe(a, TRUE) || (goesOn && mayBe(b, TRUE)), goesOn && mayBe(b, FALSE | UNIT)), a, b);
}

function abs(a: Estimate): Result {
  const { kinds, ints, floats } = a;
  const value = { kinds: kinds & NAN, ints: ints && magnitudes(ints, 0n), floats: floats && magnitudes(floats, 0) };
  return onNumbers(estimate(value), a);
}

/** A Float if either is one, and NaN if either is that. */
function extreme(a: Estimate, b: Estimate, pick: (a: Bound, b: Bound) => Bound): Estimate {
  const picked = (x: Interval | undefined, y: Interval | undefined): Interval | undefined =>
    x && y && { low: pick(x.low, y.low), high: pick(x.high, y.high) };
  const ints = picked(a.ints, b.ints);
  if (!givesFloat(a, b)) return estimate({ ints });
  return estimate({ kinds: (a.kinds | b.kinds) & NAN, ints, floats: picked(asFloats(a).floats, asFloats(b).floats) });
}

/** It raises unless `low <= high`, and then the two orders of applying the limits agree. */
function clamp(x: Estimate, low: Estimate, high: Estimate): Result {
  const raisedFirst = extreme(extreme(x, low, greater), high, lesser);
  const loweredFirst = extreme(extreme(x, high, lesser), low, greater);
  const { value, mayRaise } = onNumbers(meet(raisedFirst, loweredFirst), x, low, high);
  return { value, mayRaise: mayRaise || mayBe(compare(low, ">", high).value, TRUE) };
}

function len(a: Estimate): Result {
  const { texts } = a;
  const isListed = typeof texts === "object" && !mayBe(a, LIST | MAP);
  const lengths = isListed ? texts.map((text) => point(BigInt([...text].length))) : [NATURALS];
  return { value: estimate({ ints: lengths.reduce(hull, undefined) }), mayRaise: !isWithin(a, HAS_LENGTH) };
}

/** NaN and the infinities raise. */
function rounded(a: Estimate, round: (double: number) => number): Result {
  const whole = (bound: Bound, otherwise: number): Bound =>
    Number.isFinite(bound) ? BigInt(round(Number(bound))) : otherwise;
  const fromFloats = a.floats && { low: whole(a.floats.low, -Infinity), high: whole(a.floats.high, Infinity) };
  const ints = hull(a.ints, fromFloats);
  return { value: ints ? estimate({ ints }) : NOTHING, mayRaise: !isWithin(a, ANY_INT) };
}
