/** Exact arithmetic on Ints. Every result is in the one form that `Int` describes, and within the size limit. */
import { MAX_INT_BITS } from "@soma/lang/internal";
import { raise } from "../errors";
import { Float, type Int } from "./value";

const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const MIN_SAFE = -MAX_SAFE;
const LIMIT = BigInt(MAX_INT_BITS);
const HALF_LIMIT = LIMIT / 2n;

export function normalizeInt(n: bigint): Int {
  if (n <= MAX_SAFE && n >= MIN_SAFE) return Number(n);
  if (!isFarBelowLimit(n) && magnitude(n) >> LIMIT !== 0n) checkIntBits(Infinity);
  return n;
}

/** Shifting a number out altogether takes constant time, unlike measuring it. */
function isFarBelowLimit(n: bigint): boolean {
  const high = n >> HALF_LIMIT;
  return high === 0n || high === -1n;
}

/** Refuses, before the work is done, a result known to need at least this many bits. */
export function checkIntBits(bits: number): void {
  if (bits > MAX_INT_BITS) raise("range", "an Int may have at most 2^24 bits (about 5 million digits)");
}

export function toDouble(n: Int | Float): number {
  if (typeof n === "number") return n;
  return typeof n === "bigint" ? Number(n) : n.value;
}

/** The Int equal to a double that has no fraction. */
export function wholeToInt(whole: number): Int {
  // Adding 0 turns -0 into 0, here and below.
  if (Number.isSafeInteger(whole)) return whole + 0;
  if (!Number.isFinite(whole)) raise("range", "NaN and the infinities cannot become an Int");
  return BigInt(whole);
}

export function magnitude(n: bigint): bigint {
  return n < 0n ? -n : n;
}

/** The bits of the magnitude. */
export function bitLength(n: Int): number {
  if (typeof n === "number") {
    const size = Math.abs(n);
    return size < 2 ** 32 ? 32 - Math.clz32(size) : 64 - Math.clz32(size / 2 ** 32);
  }
  const hex = magnitude(n).toString(16);
  return 4 * (hex.length - 1) + bitLength(Number.parseInt(hex.charAt(0), 16));
}

export function addInts(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a + b)) return a + b;
  return normalizeInt(BigInt(a) + BigInt(b));
}

export function subtractInts(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a - b)) return a - b;
  return normalizeInt(BigInt(a) - BigInt(b));
}

export function multiplyInts(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number" && Number.isSafeInteger(a * b)) return a * b + 0;
  const x = BigInt(a);
  const y = BigInt(b);
  if (!isFarBelowLimit(x) || !isFarBelowLimit(y)) checkIntBits(bitLength(a) + bitLength(b) - 1);
  return normalizeInt(x * y);
}

/** Rounded toward zero. */
export function quotient(a: Int, b: Int): Int {
  if (b === 0) raise("division_by_zero", "division by zero");
  if (typeof a === "number" && typeof b === "number") return Math.trunc(a / b) + 0;
  return normalizeInt(BigInt(a) / BigInt(b));
}

/** With the sign of `a`. */
export function remainderOfInts(a: Int, b: Int): Int {
  if (b === 0) raise("division_by_zero", "modulo by zero");
  if (typeof a === "number" && typeof b === "number") return (a % b) + 0;
  return normalizeInt(BigInt(a) % BigInt(b));
}

/** An Int if `b` divides `a`, otherwise the Float nearest to the ratio. */
export function divideInts(a: Int, b: Int): Int | Float {
  if (b === 0 || remainderOfInts(a, b) === 0) return quotient(a, b);
  if (typeof a === "number" && typeof b === "number") return new Float(a / b);
  const size = nearestRatio(magnitude(BigInt(a)), magnitude(BigInt(b)));
  return new Float(a < 0 === b < 0 ? size : -size);
}

const DOUBLE_BITS = 53;
const LEAST_EXPONENT = -1074;

/**
 * Converting both sides to doubles would round twice, or overflow. So this takes the quotient
 * with two or three bits more than a double holds, and rounds those away, a tie going to even.
 */
function nearestRatio(a: bigint, b: bigint): number {
  const exponent = Math.max(bitLength(a) - bitLength(b) - DOUBLE_BITS, LEAST_EXPONENT) - 2;
  const dividend = exponent < 0 ? a << BigInt(-exponent) : a;
  const divisor = exponent > 0 ? b << BigInt(exponent) : b;
  const scaled = dividend / divisor;
  const spare = Math.max(bitLength(scaled) - DOUBLE_BITS, 2);
  const kept = scaled >> BigInt(spare);
  const dropped = Number(BigInt.asUintN(spare, scaled));
  const half = 2 ** (spare - 1);
  const roundsUp = dropped > half || (dropped === half && (scaled * divisor !== dividend || kept % 2n === 1n));
  return Number(roundsUp ? kept + 1n : kept) * 2 ** (exponent + spare);
}
