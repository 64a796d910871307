/** Builtins on single numbers of either kind. */
import { raise } from "../errors";
import { exact } from "../values/compare";
import { preview } from "../values/display";
import { addInts, bitLength, normalizeInt, subtractInts, toDouble, wholeToInt } from "../values/int";
import { Float, type Int, isInt, type Value } from "../values/value";
import { type Argument, asDouble, asInt, asNaturalCount, asNumber, refuse } from "./arguments";
import { fixedText } from "./decimals";
import type { BuiltinContext, Implementations } from "./implementation";

export function numberBuiltins(context: BuiltinContext): Implementations {
  return {
    abs,
    floor: (x) => (isInt(x) ? x : wholeToInt(Math.floor(asDouble("floor", x)))),
    ceil: (x) => (isInt(x) ? x : wholeToInt(Math.ceil(asDouble("ceil", x)))),
    round: (x, places) => (places === undefined ? round(x) : roundToPlaces(x, places)),
    to_fixed: toFixed,
    clamp,
    pow: (x, y) => new Float(power(asDouble("pow", x), asDouble("pow", y))),
    // One function each, rather than a shared wrapper, so that V8 inlines the operation.
    sqrt: (x) => new Float(Math.sqrt(asDouble("sqrt", x))),
    exp: (x) => new Float(Math.exp(asDouble("exp", x))),
    log: (x) => new Float(Math.log(asDouble("log", x))),
    log10: (x) => new Float(Math.log10(asDouble("log10", x))),
    sin: (x) => new Float(Math.sin(asDouble("sin", x))),
    cos: (x) => new Float(Math.cos(asDouble("cos", x))),
    tan: (x) => new Float(Math.tan(asDouble("tan", x))),
    asin: (x) => new Float(Math.asin(asUnitRange("asin", x))),
    acos: (x) => new Float(Math.acos(asUnitRange("acos", x))),
    atan: (x) => new Float(Math.atan(asDouble("atan", x))),
    atan2: (y, x) => new Float(Math.atan2(asDouble("atan2", y), asDouble("atan2", x))),
    pi: () => new Float(Math.PI),
    random: (first, second) => random(() => context.host.random(), first, second),
  };
}

function abs(x: Argument): Int | Float {
  if (typeof x === "number") return Math.abs(x);
  if (typeof x === "bigint") return x < 0n ? -x : x;
  return new Float(Math.abs(asDouble("abs", x)));
}

function round(x: Argument): Int {
  if (isInt(x)) return x;
  const value = asDouble("round", x);
  return wholeToInt(Math.sign(value) * Math.round(Math.abs(value)));
}

function roundToPlaces(x: Argument, places: Value): Float {
  const n = asNumber("round", x);
  const count = Math.min(asNaturalCount("round", places), 15);
  return new Float(n instanceof Float && Number.isFinite(n.value) ? Number(fixedText(n, count)) : toDouble(n));
}

function toFixed(x: Argument, places: Argument): string {
  if (typeof places !== "number" || places < 0 || places > 100) refuse("to_fixed", "from 0 to 100 places", places);
  return fixedText(asNumber("to_fixed", x), places);
}

function clamp(x: Value, low: Value, high: Value): Int | Float {
  if (exact(asNumber("clamp", low)) > exact(asNumber("clamp", high))) {
    raise("type", `clamp() expects the lower bound first, got ${preview(low)} and then ${preview(high)}`);
  }
  if (isInt(x) && isInt(low) && isInt(high)) return x < low ? low : x > high ? high : x;
  return new Float(Math.min(Math.max(asDouble("clamp", x), asDouble("clamp", low)), asDouble("clamp", high)));
}

/** IEEE 754 gives 1 in these cases, where JavaScript gives NaN. */
function power(x: number, y: number): number {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

function asUnitRange(builtin: string, x: Argument): number {
  const value = asDouble(builtin, x);
  return Math.abs(value) > 1 ? raise("range", `${builtin}() expects a number from -1 to 1, got ${value}`) : value;
}

function random(draw: () => number, first: Argument, second: Argument): Int | Float {
  if (first === undefined) return new Float(draw());
  const low = second === undefined ? 0 : asInt("random", first);
  const high = asInt("random", second === undefined ? first : second);
  return high <= low ? low : addInts(low, randomBelow(draw, subtractInts(high, low)));
}

/** One draw has too few bits for a wide range. With 64 to spare, the remainder's bias is beyond measuring. */
function randomBelow(draw: () => number, bound: Int): Int {
  if (typeof bound === "number" && bound <= 2 ** 32) return Math.floor(draw() * bound);
  const words = Array.from({ length: Math.ceil(bitLength(bound) / 32) + 2 }, () => Math.floor(draw() * 2 ** 32));
  const hex = words.map((word) => word.toString(16).padStart(8, "0")).join("");
  return normalizeInt(BigInt(`0x${hex}`) % BigInt(bound));
}
