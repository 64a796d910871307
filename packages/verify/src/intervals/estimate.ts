/**
 * An estimate is a set of values that certainly holds the one a run computes. It keeps the types apart, since
 * much turns on them: `n > 0` gives `n >= 1` only for an Int, and NaN is neither above nor below anything.
 */
import type { Program } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { covers, hull, type Interval, overlap, point, UNBOUNDED } from "./interval";

/** Values that are only told apart by their kind, as bits. `FUNCTION` stands for buffers too. */
export const UNIT = 1;
export const TRUE = 2;
export const FALSE = 4;
export const NAN = 8;
export const LIST = 16;
export const MAP = 32;
export const FUNCTION = 64;
export const BOOL = TRUE | FALSE;

/** A few Strings or names of variants without payload, or any at all. None is `undefined`. */
export type Names = readonly string[] | "any" | undefined;

const MAX_NAMES = 32;

export interface Estimate {
  readonly kinds: number;
  readonly ints: Interval | undefined;
  /** The Floats other than NaN. */
  readonly floats: Interval | undefined;
  readonly texts: Names;
  readonly variants: Names;
}

export function estimate({ kinds = 0, ints, floats, texts, variants }: Partial<Estimate>): Estimate {
  return { kinds, ints, floats, texts, variants };
}

export const NOTHING = estimate({});
export const ANY_INT = estimate({ ints: UNBOUNDED });
export const ANY_FLOAT = estimate({ kinds: NAN, floats: UNBOUNDED });
export const ANY_NUMBER = estimate({ kinds: NAN, ints: UNBOUNDED, floats: UNBOUNDED });
export const ANY_TEXT = estimate({ texts: "any" });
export const ANY_BOOL = estimate({ kinds: BOOL });
export const ANY_LIST = estimate({ kinds: LIST });
export const ANY_MAP = estimate({ kinds: MAP });
export const ANY_VARIANT = estimate({ variants: "any" });
export const ONLY_UNIT = estimate({ kinds: UNIT });
export const ONLY_TRUE = estimate({ kinds: TRUE });
/** Any other value raises where a condition is wanted. */
export const CONDITION = estimate({ kinds: BOOL | UNIT });
/** What a condition takes for false. */
export const FALSY = estimate({ kinds: FALSE | UNIT });
export const ANYTHING = estimate({
  kinds: UNIT | BOOL | NAN | LIST | MAP | FUNCTION,
  ints: UNBOUNDED,
  floats: UNBOUNDED,
  texts: "any",
  variants: "any",
});
export const PRESENT = withoutKinds(ANYTHING, UNIT);

const BY_TYPE_NAME: ReadonlyMap<string, Estimate> = new Map([
  ["Int", ANY_INT],
  ["Float", ANY_FLOAT],
  ["String", ANY_TEXT],
  ["Bool", ANY_BOOL],
  ["List", ANY_LIST],
  ["Map", estimate({ kinds: MAP | FUNCTION, variants: "any" })],
]);

/** What passes the run-time check of a declared type. `Any` and undeclared names, such as `BigInt`, check nothing. */
export function ofType(name: string | undefined, { types }: Pick<Program, "types">): Estimate {
  if (name === undefined) return ANYTHING;
  return BY_TYPE_NAME.get(name) ?? (types.get(name)?.variants.length ? ANY_VARIANT : ANYTHING);
}

export function ofLiteral(literal: syntax.Literal): Estimate {
  switch (literal.kind) {
    case "int":
      return estimate({ ints: point(literal.value) });
    case "float":
      return estimate({ floats: point(literal.value) });
    case "string":
      return estimate({ texts: [literal.value] });
    case "bool":
      return estimate({ kinds: literal.value ? TRUE : FALSE });
    case "unit":
      return ONLY_UNIT;
  }
}

export function isEmpty({ kinds, ints, floats, texts, variants }: Estimate): boolean {
  return kinds === 0 && !ints && !floats && !texts && !variants;
}

export function mayBe({ kinds }: Estimate, kind: number): boolean {
  return (kinds & kind) !== 0;
}

export function mayBeFloat(value: Estimate): boolean {
  return value.floats !== undefined || mayBe(value, NAN);
}

export function mayBeNumber(value: Estimate): boolean {
  return value.ints !== undefined || mayBeFloat(value);
}

/** Its Ints, if it can be nothing else. */
export function certainInts({ kinds, ints, floats, texts, variants }: Estimate): Interval | undefined {
  return kinds === 0 && !floats && !texts && !variants ? ints : undefined;
}

export function withoutKinds(value: Estimate, kinds: number): Estimate {
  return mayBe(value, kinds) ? { ...value, kinds: value.kinds & ~kinds } : value;
}

export function isWithin(inner: Estimate, outer: Estimate): boolean {
  if (inner === outer || outer === ANYTHING) return true;
  return (
    (inner.kinds & ~outer.kinds) === 0 &&
    covers(outer.ints, inner.ints) &&
    covers(outer.floats, inner.floats) &&
    namesWithin(inner.texts, outer.texts) &&
    namesWithin(inner.variants, outer.variants)
  );
}

/** What is in either. */
export function join(a: Estimate, b: Estimate): Estimate {
  if (isWithin(b, a)) return a;
  return {
    kinds: a.kinds | b.kinds,
    ints: hull(a.ints, b.ints),
    floats: hull(a.floats, b.floats),
    texts: eitherNames(a.texts, b.texts),
    variants: eitherNames(a.variants, b.variants),
  };
}

/** What is in both. */
export function meet(a: Estimate, b: Estimate): Estimate {
  // Giving back an operand lets what was computed from it be used again.
  if (isWithin(a, b)) return a;
  if (isWithin(b, a)) return b;
  return {
    kinds: a.kinds & b.kinds,
    ints: overlap(a.ints, b.ints),
    floats: overlap(a.floats, b.floats),
    texts: commonNames(a.texts, b.texts),
    variants: commonNames(a.variants, b.variants),
  };
}

/** A join that sends each bound that moved to 0 or to infinity, so that repeating it soon changes nothing. */
export function widen(before: Estimate, after: Estimate): Estimate {
  const joined = join(before, after);
  return { ...joined, ints: widened(before.ints, joined.ints, 0n), floats: widened(before.floats, joined.floats, 0) };
}

function widened(before: Interval | undefined, after: Interval | undefined, zero: 0 | 0n): Interval | undefined {
  if (!before || !after) return after;
  const [floor, ceiling] = [after.low >= 0 ? zero : -Infinity, after.high <= 0 ? zero : Infinity];
  return { low: after.low < before.low ? floor : after.low, high: after.high > before.high ? ceiling : after.high };
}

function namesWithin(inner: Names, outer: Names): boolean {
  if (!inner || outer === "any") return true;
  return inner !== "any" && inner.every((name) => outer?.includes(name));
}

function eitherNames(a: Names, b: Names): Names {
  if (!a || !b) return a ?? b;
  if (a === "any" || b === "any") return "any";
  const names = [...new Set([...a, ...b])];
  return names.length > MAX_NAMES ? "any" : names;
}

function commonNames(a: Names, b: Names): Names {
  if (a === "any" || b === "any") return a === "any" ? b : a;
  const names = a?.filter((name) => b?.includes(name));
  return names?.length ? names : undefined;
}
