/** Builtins on Lists and Maps, with and without a lambda. */
import type { Group, Traits } from "../row";

// biome-ignore format: one row a line
export const COLLECTIONS: Group = { title: "Lists and Maps", rows: [
  ["list(items…)", "A List of the arguments. Only the assignment `xs = list(xs, …)` appends instead of nesting."],
  ["map(pairs…)", "A Map from alternating keys and values. Keys become text."],
  ["range(from, to, step?)", "The Ints from `from` up to but not including `to`, `step` apart (1 by default; negative counts down)."],
  ["push(xs, items…)", "`xs` followed by the items."],
  ["nth(xs, i)", "Element `i`, or `()` if there is none. -1 is the last."],
  ["slice(xs, from, to?)", "The part of a List or String from `from` up to but not including `to` (by default the end). A negative bound counts from the end."],
  ["top(xs, n)", "The first `n` elements, unsorted."],
  ["bottom(xs, n)", "The last `n` elements, unsorted."],
  ["reverse(xs)", "The List backwards."],
  ["sort(xs, order?)", "A List of numbers, of Strings or of Bools in ascending order, or descending with `\"desc\"`. Equal elements stay in order, and NaN is the greatest number."],
  ["distinct(xs)", "The List without any element that equals an earlier one."],
  ["distinct(rows, field)", "The different values of that field, as first met."],
  ["flatten(xs)", "The List with each inner List replaced by its elements, one level only."],
  ["zip(a, b)", "A `{left, right}` Map for each position that both Lists have."],
  ["enumerate(xs)", "An `{index, value}` Map for each element; the first index is 0."],
  ["keys(m)", "The keys of a Map, or the field names of a Variant, in order."],
  ["values(m)", "The values of a Map, or of a Variant's named fields, in order."],
  ["entries(m)", "A `{key, value}` Map for each entry, in order."],
  ["with(m, key, value, pairs…)", "The Map with those keys set. A Variant must have each field, with a type that the value fits."],
  ["with(xs, i, value)", "The List with element `i` replaced. Raises `index` unless `i` is from 0 to the last position."],
  ["without(m, keys…)", "The Map less any of those keys that it has."],
  ["merge(a, b)", "The entries of both Maps, where `b` wins. Gives `a` unless both are Maps."],
] };

const CALLS: Traits = { effects: ["calls-lambda"] };

// biome-ignore format: one row a line
export const LAMBDAS: Group = { title: "Lists and lambdas", rows: [
  ["map(xs, f)", "A List of `f(x)` for each element.", CALLS],
  ["filter(xs, test)", "The elements that pass the test.", CALLS],
  ["find(xs, test)", "The first element that passes the test, or `()`. Later ones are not tested.", CALLS],
  ["any(xs, test)", "Whether some element passes the test, stopping at the first that does.", { ...CALLS, returns: "Bool" }],
  ["all(xs, test)", "Whether no element fails the test, stopping at the first that does.", { ...CALLS, returns: "Bool" }],
  ["count(xs, test)", "The number of elements that pass the test.", { ...CALLS, returns: "Int" }],
  ["reduce(xs, start, f)", "Carries `start` through the List: for each element, `f` gets `{acc, val}` and gives the next `acc`.", CALLS],
  ["sort_by(xs, f, order?)", "The List ordered by `f(x)`, descending with `\"desc\"`; ties stay in order. Keys of different types rank `()`, Bool, number, String, List, then the rest.", CALLS],
  ["sort_by(rows, field, order?)", "The rows ordered by that field. NaN comes last in either direction."],
] };
