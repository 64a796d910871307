/** An estimate in words. */
import {
  ANYTHING,
  BOOL,
  type Estimate,
  FUNCTION,
  isWithin,
  LIST,
  MAP,
  mayBe,
  NAN,
  type Names,
  PRESENT,
  TRUE,
  UNIT,
} from "./estimate";
import type { Bound, Interval } from "./interval";

/** Completes "it is only known to be", such as "at least 0" or "a String or `()`". Absent if nothing is known. */
export function describe(value: Estimate): string | undefined {
  if (isWithin(PRESENT, value)) return isWithin(ANYTHING, value) ? undefined : "other than `()`";
  const { ints, floats, texts, variants } = value;
  const floatLimits = floats && limitsOf(floats);
  const parts = [
    ints && (limitsOf(ints) ?? "an Int"),
    floats && (floatLimits ? `a Float that is ${floatLimits}` : "a Float"),
    mayBe(value, NAN) && "NaN",
    listOf(texts, "a String", (text) => JSON.stringify(text)),
    listOf(variants, "a variant", (name) => `\`${name}\``),
    mayBe(value, BOOL) && ((value.kinds & BOOL) === BOOL ? "a Bool" : `\`${mayBe(value, TRUE)}\``),
    mayBe(value, LIST) && "a List",
    mayBe(value, MAP | FUNCTION) && "a Map",
    mayBe(value, UNIT) && "`()`",
  ];
  return parts.filter(Boolean).join(" or ") || undefined;
}

function limitsOf({ low, high }: Interval): string | undefined {
  if (low >= high) return figure(low);
  const lower = low === Number.MIN_VALUE ? "above 0.0" : low > -Infinity && `at least ${figure(low)}`;
  const upper = high === -Number.MIN_VALUE ? "below 0.0" : high < Infinity && `at most ${figure(high)}`;
  return [lower, upper].filter(Boolean).join(" and ") || undefined;
}

function figure(bound: Bound): string {
  const text = String(bound);
  return typeof bound === "number" && /^-?\d+$/.test(text) ? `${text}.0` : text;
}

function listOf(names: Names, noun: string, quote: (name: string) => string): string | undefined {
  return names === "any" ? noun : names?.map(quote).join(" or ");
}
