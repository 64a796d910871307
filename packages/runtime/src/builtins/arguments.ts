/** Checks on the arguments of builtins. Each takes the builtin's name, for its message. */
import { raise } from "../errors";
import { keyText } from "../values/access";
import { describe, preview } from "../values/display";
import { toDouble } from "../values/int";
import { SomaMap } from "../values/map";
import { type Float, type Int, isInt, isList, isNumber, Lambda, type List, type Value } from "../values/value";

export type Argument = Value | undefined;

export function refuse(builtin: string, wanted: string, value: Argument): never {
  return raise("type", `${builtin}() expects ${wanted}, got ${value === undefined ? "nothing" : describe(value)}`);
}

export function asString(builtin: string, value: Argument): string {
  return typeof value === "string" ? value : refuse(builtin, "a String", value);
}

export function asInt(builtin: string, value: Argument): Int {
  return isInt(value) ? value : refuse(builtin, "an Int", value);
}

export function asNumber(builtin: string, value: Argument): Int | Float {
  return isNumber(value) ? value : refuse(builtin, "a number", value);
}

export function asDouble(builtin: string, value: Argument): number {
  return toDouble(asNumber(builtin, value));
}

/** A count, index or width. One too large for a double to hold exactly is past every limit, so rounding is harmless. */
export function asCount(builtin: string, value: Argument): number {
  return typeof value === "number" ? value : Number(asInt64(builtin, value));
}

export function asInt64(builtin: string, value: Argument): Int {
  const n = asInt(builtin, value);
  if (typeof n === "bigint" && BigInt.asIntN(64, n) !== n) {
    raise("range", `${builtin}() expects an Int of at most 64 bits, got ${preview(n)}`);
  }
  return n;
}

export function asNaturalCount(builtin: string, value: Argument): number {
  const count = asCount(builtin, value);
  return count >= 0 ? count : refuse(builtin, "an Int that is not negative", value);
}

/** Raises `range` outside the bounds, which are both included. */
export function asCountBetween(builtin: string, value: Argument, least: number, most: number): number {
  const count = asCount(builtin, value);
  if (count < least || count > most) raise("range", `${builtin}() expects from ${least} to ${most}, got ${value}`);
  return count;
}

export function asList(builtin: string, value: Argument): List {
  return isList(value) ? value : refuse(builtin, "a List", value);
}

export function asMap(builtin: string, value: Argument): SomaMap {
  return value instanceof SomaMap ? value : refuse(builtin, "a Map", value);
}

export function asLambda(builtin: string, value: Argument): Lambda {
  return value instanceof Lambda ? value : refuse(builtin, "a lambda, such as x => x + 1", value);
}

/** Alternating keys and values, with the keys as text. */
export function asPairs(builtin: string, items: List): [string, Value][] {
  if (items.length % 2 !== 0) {
    raise("type", `${builtin}() expects keys and values in pairs, but '${preview(items.at(-1) ?? null)}' has no value`);
  }
  const pairs: [string, Value][] = [];
  for (let i = 0; i < items.length; i += 2) pairs.push([keyText(items[i] as Value), items[i + 1] as Value]);
  return pairs;
}

/** A Map that may be left out, and may hold only the known keys. */
export function asOptions(builtin: string, value: Argument, known: readonly string[]): SomaMap {
  const options = asMap(builtin, value ?? new SomaMap());
  const unknown = options.keys().find((key) => !known.includes(key));
  if (unknown !== undefined) {
    raise("type", `${builtin}() has no option '${preview(unknown)}'; its options are ${known.join(", ")}`);
  }
  return options;
}

export function asPositiveOption(builtin: string, options: SomaMap, name: string): number | undefined {
  const value = options.get(name);
  if (value === undefined) return undefined;
  return isInt(value) && value > 0 ? Number(value) : refuse(builtin, `the option ${name} to be a positive Int`, value);
}

export function asCharacter(builtin: string, value: Argument): string {
  const isScalar = typeof value === "number" && value >= 0 && value <= 0x10ffff && (value < 0xd800 || value > 0xdfff);
  return isScalar ? String.fromCodePoint(value) : refuse(builtin, "the code point of a Unicode character", value);
}
