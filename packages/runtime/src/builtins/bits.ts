/** Builtins on the bits of Ints, taken as two's complement of unbounded width. */
import { addInts, bitLength, checkIntBits, normalizeInt, subtractInts, wholeToInt } from "../values/int";
import type { Int } from "../values/value";
import { asInt, asNaturalCount } from "./arguments";
import type { Implementations } from "./implementation";

export const BIT_BUILTINS: Implementations = {
  band: (a, b) => and(asInt("band", a), asInt("band", b)),
  bor: (a, b) => or(asInt("bor", a), asInt("bor", b)),
  bxor: (a, b) => xor(asInt("bxor", a), asInt("bxor", b)),
  bnot: (a) => subtractInts(-1, asInt("bnot", a)),
  shl: (a, n) => shiftLeft(asInt("shl", a), asNaturalCount("shl", n)),
  shr: (a, n) => shiftRight(asInt("shr", a), asNaturalCount("shr", n)),
  bit_test: (a, i) => bitAt(asInt("bit_test", a), asNaturalCount("bit_test", i)),
  bit_set: (a, i) => withBit(asInt("bit_set", a), asNaturalCount("bit_set", i), 1),
  bit_clr: (a, i) => withBit(asInt("bit_clr", a), asNaturalCount("bit_clr", i), 0),
  bit_next: (a, i) => nextBit(asInt("bit_next", a), asInt("bit_next", i)),
  bit_len: (a) => bitLength(asInt("bit_len", a)),
};

const WORD = 2 ** 32;

// JavaScript's operators see only the low 32 bits of a number, so a safe integer is handled as two words.
function highWord(n: number): number {
  return Math.floor(n / WORD);
}

function fromWords(high: number, low: number): Int {
  return high === low >> 31 ? low : wholeToInt(high * WORD + (low >>> 0));
}

function and(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number") return fromWords(highWord(a) & highWord(b), a & b);
  return normalizeInt(BigInt(a) & BigInt(b));
}

function or(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number") return fromWords(highWord(a) | highWord(b), a | b);
  return normalizeInt(BigInt(a) | BigInt(b));
}

function xor(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number") return fromWords(highWord(a) ^ highWord(b), a ^ b);
  return normalizeInt(BigInt(a) ^ BigInt(b));
}

/** Looked up, since `2 ** n` is a slow call. Scaling a double by one of these is exact. */
const POWERS_OF_TWO: readonly number[] = Array.from({ length: 64 }, (_, n) => 2 ** n);

function shiftLeft(a: Int, n: number): Int {
  if (a === 0) return 0;
  if (typeof a === "number" && n < 64) return wholeToInt(a * (POWERS_OF_TWO[n] as number));
  // A short shift is cheaper to try than to measure.
  if (n >= 64) checkIntBits(bitLength(a) + n);
  return normalizeInt(BigInt(a) << BigInt(n));
}

function shiftRight(a: Int, n: number): Int {
  if (typeof a === "number") return Math.floor(a / (POWERS_OF_TWO[Math.min(n, 63)] as number));
  return normalizeInt(a >> BigInt(n));
}

function bitAt(a: Int, i: number): Int {
  return and(shiftRight(a, i), 1);
}

function withBit(a: Int, i: number, bit: 0 | 1): Int {
  return bitAt(a, i) === bit ? a : xor(a, shiftLeft(1, i));
}

function nextBit(a: Int, from: Int): Int {
  const rest = shiftRight(a, asNaturalCount("bit_next", from));
  if (rest === 0) return -1;
  const lowestOne = and(rest, subtractInts(0, rest));
  return addInts(from, bitLength(lowestOne) - 1);
}
