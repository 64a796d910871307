/** Builtins that reduce many numbers to one. Ints stay exact unless a Float is among them. */
import { raise } from "../errors";
import { divide } from "../values/arithmetic";
import { addInts, bitLength, checkIntBits, multiplyInts, toDouble } from "../values/int";
import { Float, type Int, isInt, isList, isNumber, type List, type Value } from "../values/value";
import { asDouble, asList, refuse } from "./arguments";
import type { Implementation, Implementations } from "./implementation";
import { sortedValues } from "./sorting";

export type Numbers = readonly (Int | Float)[];

export const STATISTICS_BUILTINS: Implementations = {
  sum: reduction("sum", sum),
  product: reduction("product", product),
  avg: reduction("avg", average),
  min: withIntPair(reduction("min", least), (a, b) => Math.min(a, b)),
  max: withIntPair(reduction("max", greatest), (a, b) => Math.max(a, b)),
  median: reduction("median", median),
  pvariance: reduction("pvariance", (numbers) => new Float(variance("pvariance", numbers, 0))),
  pstdev: reduction("pstdev", (numbers) => new Float(Math.sqrt(variance("pstdev", numbers, 0)))),
  variance: reduction("variance", (numbers) => new Float(variance("variance", numbers, 1))),
  stdev: reduction("stdev", (numbers) => new Float(Math.sqrt(variance("stdev", numbers, 1)))),
  quantile,
};

/** A builtin that takes one List of numbers, or the numbers as its arguments. */
function reduction(builtin: string, reduce: (numbers: Numbers) => Value): Implementation {
  return (...args: Value[]) => reduce(asNumbers(builtin, args.length === 1 && isList(args[0]) ? args[0] : args));
}

/** Loops call `min` and `max` on two small Ints far more often than on anything else. */
function withIntPair(general: Implementation, pair: (a: number, b: number) => number): Implementation {
  return (...args) =>
    args.length === 2 && typeof args[0] === "number" && typeof args[1] === "number"
      ? pair(args[0], args[1])
      : general(...args);
}

function asNumbers(builtin: string, list: List): Numbers {
  for (let i = 0; i < list.length; i++) if (!isNumber(list[i])) refuse(builtin, "only numbers", list[i]);
  return list as Numbers;
}

export function sum(numbers: Numbers): Int | Float {
  let total: Int = 0;
  for (let i = 0; i < numbers.length; i++) {
    const n = numbers[i] as Int | Float;
    if (typeof n === "object") return new Float(sumOfDoubles(numbers));
    total = addInts(total, n);
  }
  return total;
}

function sumOfDoubles(numbers: Numbers): number {
  let total = 0;
  for (let i = 0; i < numbers.length; i++) total += toDouble(numbers[i] as Int | Float);
  return total;
}

function product(numbers: Numbers): Int | Float {
  if (!numbers.every(isInt)) return new Float(numbers.reduce<number>((total, n) => total * toDouble(n), 1));
  if (numbers.includes(0)) return 0;
  checkIntBits(numbers.reduce<number>((bits, n) => bits + bitLength(n) - 1, 0));
  return productOfInts(numbers);
}

/** By halves, since growing one large Int a small factor at a time is quadratic. */
function productOfInts(factors: readonly Int[]): Int {
  if (factors.length <= 8) return factors.reduce(multiplyInts, 1);
  const middle = factors.length >> 1;
  return multiplyInts(productOfInts(factors.slice(0, middle)), productOfInts(factors.slice(middle)));
}

export function average(numbers: Numbers): Value {
  return numbers.length === 0 ? null : divide(sum(numbers), numbers.length);
}

export function least(numbers: Numbers): Value {
  return extreme(numbers, (a, b) => a < b, Math.min);
}

export function greatest(numbers: Numbers): Value {
  return extreme(numbers, (a, b) => a > b, Math.max);
}

/** A NaN among the numbers is the result, so that it cannot slip past a bound unnoticed. */
function extreme(numbers: Numbers, beats: (a: Int, b: Int) => boolean, pick: (a: number, b: number) => number): Value {
  if (numbers.length === 0) return null;
  if (numbers.every(isInt)) return numbers.reduce((best, n) => (beats(n, best) ? n : best));
  return new Float(numbers.map(toDouble).reduce((best, n) => pick(best, n)));
}

function median(numbers: Numbers): Value {
  if (numbers.length === 0) raise("empty", "median() needs at least one number");
  const sorted = sortedValues(numbers, false) as Numbers;
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return average(numbers.every(isInt) ? middle : middle.map((n) => new Float(toDouble(n))));
}

/** `correction` is taken off the count: 0 for a population, 1 for a sample. */
function variance(builtin: string, numbers: Numbers, correction: 0 | 1): number {
  if (numbers.length <= correction) {
    raise("empty", `${builtin}() needs at least ${correction === 0 ? "one number" : "two numbers"}`);
  }
  const mean = sumOfDoubles(numbers) / numbers.length;
  const squares = numbers.reduce<number>((total, n) => total + (toDouble(n) - mean) ** 2, 0);
  return squares / (numbers.length - correction);
}

function quantile(list: Value, fraction: Value): Float {
  const sorted = new Float64Array(asNumbers("quantile", asList("quantile", list)).map(toDouble)).sort();
  if (sorted.length === 0) refuse("quantile", "a List that is not empty", list);
  const position = Math.min(Math.max(asDouble("quantile", fraction), 0), 1) * (sorted.length - 1);
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return new Float(below === above ? below : below + (above - below) * (position % 1));
}
