/** `x = concat(x, …)`, `x = merge(x, …)` and `x = slice(x, …)`, for a variable that alone holds its List or Map. */
import { checkListLength, MAX_LIST_LENGTH } from "../values/limits";
import { SomaMap } from "../values/map";
import { isList, type List, type Value } from "../values/value";

/** Makes `whole` what the builtin would give, and gives the values that this put in; or declines, and changes nothing. */
export type InPlace = (whole: Value, ...args: Value[]) => List | undefined;

export const IN_PLACE: ReadonlyMap<string | undefined, InPlace> = new Map<string, InPlace>([
  ["concat", extend],
  ["merge", overwrite],
  ["slice", truncate],
]);

function extend(list: Value, more: Value): List | undefined {
  if (!isList(list) || !isList(more)) return undefined;
  checkListLength(list.length + more.length);
  for (const item of more) (list as Value[]).push(item);
  return more;
}

function overwrite(map: Value, more: Value): List | undefined {
  if (!(map instanceof SomaMap && more instanceof SomaMap) || map.size + more.size > MAX_LIST_LENGTH) return undefined;
  for (const [key, value] of more.entries()) map.set(key, value);
  return more.values();
}

/** Dropping the front would move every element, which costs as much as a copy. */
function truncate(list: Value, from: Value, to?: Value): List | undefined {
  if (!isList(list) || from !== 0 || typeof to !== "number") return undefined;
  (list as Value[]).splice(to);
  return [];
}
