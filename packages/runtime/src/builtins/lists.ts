/** Builtins that make, cut and reorder Lists. */
import { raise } from "../errors";
import { describe } from "../values/display";
import { addInts, quotient, subtractInts } from "../values/int";
import { checkListLength } from "../values/limits";
import { layoutOf, SomaMap } from "../values/map";
import type { CodePoints } from "../values/text";
import { type Int, isList, isNumber, type List, type Value } from "../values/value";
import { type Argument, asCount, asInt, asList, asNaturalCount, refuse } from "./arguments";
import { distinctBy } from "./distinct";
import type { BuiltinContext, Implementations } from "./implementation";
import { distinctValues } from "./rows";
import { isDescending, sortedValues } from "./sorting";

const PAIR = layoutOf(["left", "right"]);
const NUMBERED = layoutOf(["index", "value"]);

export function listBuiltins({ codePoints }: BuiltinContext): Implementations {
  return {
    list: (...items: Value[]) => items,
    range: (from, to, step = 1) => range(asInt("range", from), asInt("range", to), asInt("range", step)),
    push,
    nth: (list, index) => asList("nth", list).at(asCount("nth", index)) ?? null,
    slice: (whole: Value, from, to) => slice(whole, from, to, codePoints),
    top: (list, count) => asList("top", list).slice(0, asNaturalCount("top", count)),
    bottom: (list, count) => lastElements(asList("bottom", list), asNaturalCount("bottom", count)),
    reverse: (list) => asList("reverse", list).toReversed(),
    sort: (list, order) => sortedValues(asSortable(list), isDescending("sort", order)),
    distinct: (list: Value, field) =>
      field === undefined ? distinctBy(asList("distinct", list), (item) => item) : distinctValues(list, field),
    flatten: (list) => flatten(asList("flatten", list)),
    zip: (a, b) => zip(asList("zip", a), asList("zip", b)),
    enumerate: (list) => asList("enumerate", list).map((item, index) => new SomaMap(NUMBERED, [index, item])),
  };
}

function range(from: Int, to: Int, step: Int): List {
  if (step === 0) raise("range", "range() cannot take a step of 0");
  if (step > 0 ? from >= to : from <= to) return [];
  const last = subtractInts(to, step > 0 ? 1 : -1);
  const length = Number(quotient(subtractInts(last, from), step)) + 1;
  checkListLength(length);
  const list: Int[] = [from];
  for (let i = 1; i < length; i++) list.push(addInts(list[i - 1] as Int, step));
  return list;
}

function push(list: Value, ...items: Value[]): List {
  const start = asList("push", list);
  checkListLength(start.length + items.length);
  return start.concat(items);
}

function slice(whole: Value, from: Argument, to: Argument, codePoints: CodePoints): Value {
  const start = asCount("slice", from);
  const end = to === undefined || to === null ? Infinity : asCount("slice", to);
  if (isList(whole)) return whole.slice(start, end);
  if (typeof whole !== "string") refuse("slice", "a List or String", whole);
  const length = codePoints.length(whole);
  return codePoints.slice(whole, start < 0 ? start + length : start, end < 0 ? end + length : end);
}

function lastElements(list: List, count: number): List {
  return list.slice(Math.max(list.length - count, 0));
}

function asSortable(value: Argument): List {
  const list = asList("sort", value);
  const type = typeof list[0];
  const isAlike = type === "string" || type === "boolean" ? (item: Value) => typeof item === type : isNumber;
  const odd = list.find((item) => !isAlike(item));
  if (odd === undefined) return list;
  return raise("type", `sort() expects all numbers, all Strings or all Bools, got ${describe(odd)}; use sort_by`);
}

function flatten(list: List): List {
  checkListLength(list.reduce<number>((length, item) => length + (isList(item) ? item.length : 1), 0));
  const flat: Value[] = [];
  for (const item of list) {
    if (isList(item)) for (const inner of item) flat.push(inner);
    else flat.push(item);
  }
  return flat;
}

function zip(a: List, b: List): List {
  return a.slice(0, b.length).map((left, i) => new SomaMap(PAIR, [left, b[i] as Value]));
}
