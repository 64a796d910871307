/** Comparison, structural equality, and what counts as true. */
import { raise } from "../errors";
import { ADVICE_ON_UNIT } from "./arithmetic";
import { describe } from "./display";
import { SomaMap } from "./map";
import { isMatrix, isVector } from "./matrix";
import { PairMemo } from "./pair-memo";
import { compareText } from "./text";
import { Float, type Int, isList, isNumber, type List, typeOf, type Value, Variant } from "./value";

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

export function compare(operator: Comparison, a: Value, b: Value): Value {
  if (isNumber(a) && isNumber(b)) return holds(operator, exact(a), exact(b));
  const isEquality = operator === "==" || operator === "!=";
  if (typeof a === "string" && typeof b === "string") {
    return isEquality ? (a === b) === (operator === "==") : holds(operator, compareText(a, b), 0);
  }
  if (isNumber(b) && (isVector(a) || isMatrix(a))) return mask(a, (entry) => holds(operator, entry, exact(b)));
  if (isNumber(a) && (isVector(b) || isMatrix(b))) return mask(b, (entry) => holds(operator, exact(a), entry));
  if (isEquality && (a === null || b === null || areEquatable(a, b))) return equal(a, b) === (operator === "==");
  const advice = a === null || b === null ? `: ${ADVICE_ON_UNIT}` : "";
  return raise("type", `cannot compare ${typeOf(a)} and ${typeOf(b)}${isEquality ? "" : ` with ${operator}`}${advice}`);
}

function areEquatable(a: Value, b: Value): boolean {
  const type = typeOf(a);
  return type === typeOf(b) && type !== "Function" && type !== "Buffer";
}

/** JavaScript orders any two of these by their mathematical values, without rounding a bigint. */
export function exact(n: Int | Float): number | bigint {
  return typeof n === "object" ? n.value : n;
}

export function holds(operator: Comparison, a: number | bigint, b: number | bigint): boolean {
  switch (operator) {
    case "==":
      return a <= b && a >= b;
    case "!=":
      return !(a <= b && a >= b);
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
  }
}

const ONE = new Float(1);
const ZERO = new Float(0);

function mask(entries: List, test: (entry: number | bigint) => boolean): List {
  return entries.map((entry) => {
    if (isList(entry)) return mask(entry, test);
    return test(exact(entry as Int | Float)) ? ONE : ZERO;
  });
}

/** Being the same object is no shortcut: a value that holds NaN or a Function differs from itself. */
export function equal(a: Value, b: Value, memo?: PairMemo<boolean>): boolean {
  if (a === null || b === null || (typeof a !== "object" && typeof b !== "object")) return a === b;
  if (isNumber(a)) return isNumber(b) && holds("==", exact(a), exact(b));
  if (isList(a)) return isList(b) && a.length === b.length && equalLists(a, b, memo ?? new PairMemo());
  if (a instanceof SomaMap) return b instanceof SomaMap && a.size === b.size && equalMaps(a, b, memo ?? new PairMemo());
  if (!(a instanceof Variant && b instanceof Variant)) return false;
  return a.definition === b.definition && equal(a.payload, b.payload, memo);
}

function equalLists(a: List, b: List, memo: PairMemo<boolean>): boolean {
  return memo.of(a, b, a.length, () => a.every((item, i) => equal(item, b[i] as Value, memo)));
}

function equalMaps(a: SomaMap, b: SomaMap, memo: PairMemo<boolean>): boolean {
  return memo.of(a, b, a.size, () => {
    for (const [key, position] of a.layout) {
      const other = b.get(key);
      if (other === undefined || !equal(a.cells[position] as Value, other, memo)) return false;
    }
    return true;
  });
}

export function condition(value: Value): boolean {
  if (value === true) return true;
  if (value === false || value === null) return false;
  return raise("type", `a condition must be a Bool, got ${describe(value)}; compare it with something`);
}
