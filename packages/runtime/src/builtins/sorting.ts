/** Stable sorting by keys of any type. Keys that are all doubles, or all Strings, skip the general comparison. */
import { exact } from "../values/compare";
import { PairMemo } from "../values/pair-memo";
import { compareText, hasPairs } from "../values/text";
import { Float, type Int, isList, isNumber, type List, type Value } from "../values/value";
import { type Argument, asString } from "./arguments";

export function isDescending(builtin: string, order: Argument): boolean {
  return order !== undefined && asString(builtin, order) === "desc";
}

export function sortedValues(values: List, descending: boolean): List {
  // Equal Strings or small Ints cannot be told apart, so reversing them does not harm stability.
  if (values.every(sortsByUnits)) return descending ? values.toSorted().reverse() : values.toSorted();
  if (!values.every((value) => typeof value === "number")) return sortedByKeys(values, values, descending);
  const numbers = new Float64Array(values).sort();
  if (descending) numbers.reverse();
  return values.map((_, i) => numbers[i] as number);
}

export function sortedByKeys(items: List, keys: List, descending: boolean): List {
  const order = items.map((_, position) => position);
  order.sort(positionComparison(keys, descending ? -1 : 1));
  return order.map((position) => items[position] as Value);
}

function positionComparison(keys: List, direction: 1 | -1): (i: number, j: number) => number {
  const doubles = signedDoubles(keys, direction);
  if (doubles) return (i, j) => compareDoubles(doubles[i] as number, doubles[j] as number);
  if (keys.every(sortsByUnits)) {
    return (i, j) => direction * compareUnits(keys[i] as string, keys[j] as string);
  }
  const memo = new PairMemo<number>();
  return (i, j) => direction * compareKeys(keys[i] as Value, keys[j] as Value, memo);
}

/** Whether JavaScript's own order of Strings is the order by code point. */
function sortsByUnits(key: Value): boolean {
  return typeof key === "string" && !hasPairs(key);
}

/** Absent unless each key is exactly a double other than NaN. */
function signedDoubles(keys: List, direction: 1 | -1): Float64Array | undefined {
  const doubles = new Float64Array(keys.length);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const double = key instanceof Float ? key.value : key;
    if (typeof double !== "number" || Number.isNaN(double)) return undefined;
    doubles[i] = direction * double;
  }
  return doubles;
}

function compareDoubles(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function compareUnits(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}

/** NaN is above every other number. */
function compareNumbers(a: Int | Float, b: Int | Float): number {
  if (exact(a) < exact(b)) return -1;
  return exact(a) > exact(b) ? 1 : Number(isNotANumber(a)) - Number(isNotANumber(b));
}

export function isNotANumber(value: Value): boolean {
  return value instanceof Float && Number.isNaN(value.value);
}

function compareKeys(a: Value, b: Value, memo: PairMemo<number>): number {
  if (isNumber(a) && isNumber(b)) return compareNumbers(a, b);
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  return isList(a) && isList(b) ? compareLists(a, b, memo) : rank(a) - rank(b);
}

function compareLists(a: List, b: List, memo: PairMemo<number>): number {
  const common = Math.min(a.length, b.length);
  return memo.of(a, b, common, () => {
    for (let i = 0; i < common; i++) {
      const order = compareKeys(a[i] as Value, b[i] as Value, memo);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  });
}

function rank(key: Value): number {
  if (key === null) return 0;
  if (typeof key === "boolean") return key ? 2 : 1;
  if (isNumber(key)) return 3;
  if (typeof key === "string") return 4;
  return isList(key) ? 5 : 6;
}
