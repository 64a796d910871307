/** What a comparison can give, and what its outcome says about its operands. */
import type { ComparisonOperator } from "@soma/lang/syntax";
import {
  ANY_BOOL,
  ANY_LIST,
  ANY_MAP,
  ANY_NUMBER,
  ANY_TEXT,
  ANY_VARIANT,
  BOOL,
  type Estimate,
  estimate,
  FALSE,
  FUNCTION,
  isEmpty,
  isWithin,
  join,
  LIST,
  mayBe,
  mayBeNumber,
  meet,
  NAN,
  type Names,
  NOTHING,
  TRUE,
  UNIT,
  withoutKinds,
} from "./estimate";
import { type Bound, between, hull, type Interval, negated, overlap } from "./interval";

/** The values that an operation gives when it does not raise, and whether it may raise. */
export interface Result {
  readonly value: Estimate;
  readonly mayRaise: boolean;
}

type Operators = Readonly<Record<ComparisonOperator, ComparisonOperator>>;

/** The same comparison with its sides exchanged. */
export const MIRRORED: Operators = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" };

/** What holds when the comparison does not, NaN aside. */
export const OPPOSITE: Operators = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==" };

const ORDERED = [ANY_NUMBER, ANY_TEXT];
const EQUATABLE = [...ORDERED, ANY_BOOL, ANY_LIST, ANY_MAP, ANY_VARIANT];

export function isComparison(operator: string): operator is ComparisonOperator {
  return Object.hasOwn(MIRRORED, operator);
}

export function isEquality(operator: ComparisonOperator): boolean {
  return operator === "==" || operator === "!=";
}

export function compare(a: Estimate, operator: ComparisonOperator, b: Estimate): Result {
  const mayGive = (outcome: boolean): boolean => !isEmpty(narrowed(a, operator, b, outcome));
  // A vector against a number gives a mask.
  const masks = (mayBe(a, LIST) && mayBeNumber(b)) || (mayBe(b, LIST) && mayBeNumber(a));
  const kinds = (mayGive(true) ? TRUE : 0) | (mayGive(false) ? FALSE : 0) | (masks ? LIST : 0);
  return { value: estimate({ kinds }), mayRaise: !areComparable(a, operator, b) };
}

/** The values of `a` for which some value of `b` makes `a operator b` that Bool. */
export function narrowed(a: Estimate, operator: ComparisonOperator, b: Estimate, outcome: boolean): Estimate {
  if (outcome) return satisfying(a, operator, b);
  const opposite = satisfying(a, OPPOSITE[operator], b);
  if (isEquality(operator) || !mayBeNumber(b) || !(mayBe(a, NAN) || mayBe(b, NAN))) return opposite;
  // An ordering is also false when either side is NaN.
  return join(opposite, meet(a, mayBe(b, NAN) ? ANY_NUMBER : estimate({ kinds: NAN })));
}

/** The Ints and Floats of an estimate that lie in an interval of either kind of number. */
export function numbersIn(a: Estimate, { low, high }: Interval): Estimate {
  return numbersBelow(numbersAbove(a, low, false), high, false);
}

function areComparable(a: Estimate, operator: ComparisonOperator, b: Estimate): boolean {
  if (!isEquality(operator)) return ORDERED.some((type) => isWithin(a, type) && isWithin(b, type));
  const [left, right] = [withoutKinds(a, UNIT), withoutKinds(b, UNIT)];
  return isEmpty(left) || isEmpty(right) || EQUATABLE.some((type) => isWithin(left, type) && isWithin(right, type));
}

function satisfying(a: Estimate, operator: ComparisonOperator, b: Estimate): Estimate {
  if (operator === "!=") return differingFrom(a, b);
  const numbers = hull(b.ints, b.floats);
  if (operator === "==") {
    const { kinds, texts, variants } = meet(a, b);
    const { ints, floats } = numbers ? numbersIn(a, numbers) : NOTHING;
    return { kinds: kinds & ~(NAN | FUNCTION), ints, floats, texts, variants };
  }
  const strictly = operator === "<" || operator === ">";
  const isUpper = operator === "<" || operator === "<=";
  const side = numbers && (isUpper ? numbersBelow(a, numbers.high, strictly) : numbersAbove(a, numbers.low, strictly));
  return a.texts && b.texts ? { ...(side ?? NOTHING), texts: a.texts } : (side ?? NOTHING);
}

/** Only a `b` that is one value rules anything out. */
function differingFrom(a: Estimate, b: Estimate): Estimate {
  const { kinds, texts, variants } = b;
  const numbers = hull(b.ints, b.floats);
  const parts = [kinds, numbers, texts, variants].filter(Boolean).length;
  if (parts !== 1) return parts === 0 ? NOTHING : a;
  if (numbers) return numbers.low < numbers.high ? a : withoutNumber(a, numbers.low);
  if (kinds) return kinds === UNIT || (kinds !== BOOL && (kinds & ~BOOL) === 0) ? withoutKinds(a, kinds) : a;
  return { ...a, texts: withoutName(a.texts, texts), variants: withoutName(a.variants, variants) };
}

function withoutNumber(a: Estimate, number: Bound): Estimate {
  const { ints, floats } = join(numbersBelow(a, number, true), numbersAbove(a, number, true));
  return { ...a, ints, floats };
}

function withoutName(names: Names, removed: Names): Names {
  if (names === "any" || removed === "any" || removed?.length !== 1) return names;
  const rest = names?.filter((name) => name !== removed[0]);
  return rest?.length ? rest : undefined;
}

function numbersBelow({ ints, floats }: Estimate, bound: Bound, strictly: boolean): Estimate {
  return estimate({
    ints: ints && overlap(ints, intsBelow(bound, strictly)),
    floats: floats && overlap(floats, floatsBelow(bound, strictly)),
  });
}

function numbersAbove({ ints, floats }: Estimate, bound: Bound, strictly: boolean): Estimate {
  const mirrored = (interval: Interval | undefined): Interval | undefined => interval && negated(interval);
  return estimate({
    ints: ints && overlap(ints, mirrored(intsBelow(-bound, strictly))),
    floats: floats && overlap(floats, mirrored(floatsBelow(-bound, strictly))),
  });
}

function intsBelow(bound: Bound, strictly: boolean): Interval | undefined {
  if (bound === Infinity || bound === -Infinity) return bound > 0 ? between(-Infinity, Infinity) : undefined;
  const whole = typeof bound === "bigint" ? bound : BigInt(Math.floor(bound));
  return between(-Infinity, strictly && whole >= bound ? whole - 1n : whole);
}

function floatsBelow(bound: Bound, strictly: boolean): Interval | undefined {
  const nearest = Number(bound);
  if (strictly ? nearest < bound : nearest <= bound) return between(-Infinity, nearest);
  return nearest === -Infinity ? undefined : between(-Infinity, doubleBefore(nearest));
}

/** Doubles of one sign are ordered as their bits are. */
function doubleBefore(double: number): number {
  if (double === 0) return -Number.MIN_VALUE;
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, double);
  bits.setBigInt64(0, bits.getBigInt64(0) + (double > 0 ? -1n : 1n));
  return bits.getFloat64(0);
}
