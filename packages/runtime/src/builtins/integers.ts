/** Exact builtins on Ints: the kinds of division, powers, roots and divisors. */
import { raise } from "../errors";
import { preview } from "../values/display";
import {
  addInts,
  bitLength,
  checkIntBits,
  magnitude,
  normalizeInt,
  quotient,
  remainderOfInts,
  subtractInts,
} from "../values/int";
import type { Int } from "../values/value";
import { asInt, refuse } from "./arguments";
import type { BuiltinContext, Implementations } from "./implementation";

export function integerBuiltins({ meter }: BuiltinContext): Implementations {
  return {
    idiv: (a, b) => quotient(asInt("idiv", a), asInt("idiv", b)),
    floor_div: (a, b) => floorQuotient(asInt("floor_div", a), asInt("floor_div", b)),
    mod: (a, b) => floorRemainder(asInt("mod", a), asInt("mod", b)),
    divmod: (a, b) => divmod(asInt("divmod", a), asInt("divmod", b)),
    div_round: (a, b) => roundedQuotient(asInt("div_round", a), asInt("div_round", b)),
    ipow: (base, exponent) => power(asInt("ipow", base), asInt("ipow", exponent)),
    gcd: (a, b) => gcd(asInt("gcd", a), asInt("gcd", b)),
    sqrt_int: (n) => squareRoot(asInt("sqrt_int", n)),
    pow_mod: (base, exponent, modulus) =>
      modularPower(asInt("pow_mod", base), asInt("pow_mod", exponent), asInt("pow_mod", modulus), meter),
  };
}

function floorQuotient(a: Int, b: Int): Int {
  const truncated = quotient(a, b);
  return a < 0 !== b < 0 && remainderOfInts(a, b) !== 0 ? subtractInts(truncated, 1) : truncated;
}

function floorRemainder(a: Int, b: Int): Int {
  const remainder = remainderOfInts(a, b);
  return remainder !== 0 && remainder < 0 !== b < 0 ? addInts(remainder, b) : remainder;
}

function divmod(a: Int, b: Int): Int[] {
  return [floorQuotient(a, b), floorRemainder(a, b)];
}

function roundedQuotient(a: Int, b: Int): Int {
  const truncated = quotient(a, b);
  if (2n * magnitude(BigInt(remainderOfInts(a, b))) < magnitude(BigInt(b))) return truncated;
  return addInts(truncated, a < 0 === b < 0 ? 1 : -1);
}

function power(base: Int, exponent: Int): Int {
  if (exponent < 0) raise("range", `ipow() cannot take the negative power ${preview(exponent)}; pow gives a Float`);
  if (exponent === 0) return 1;
  if (base === 0 || base === 1) return base;
  if (base === -1) return remainderOfInts(exponent, 2) === 0 ? 1 : -1;
  const spare = Math.max(bitLength(base) - 53, 0);
  const log2 = spare + Math.log2(Number(magnitude(BigInt(base)) >> BigInt(spare)));
  checkIntBits(Math.floor(log2 * Number(exponent)));
  return normalizeInt(BigInt(base) ** BigInt(exponent));
}

/** Euclid's method is quadratic: on the largest Ints it would take hours. */
const MAX_GCD_BITS = 2 ** 17;

function gcd(a: Int, b: Int): Int {
  if (typeof a === "bigint" && typeof b === "bigint" && Math.min(bitLength(a), bitLength(b)) > MAX_GCD_BITS) {
    raise("range", "gcd() needs one of its Ints to have at most 2^17 bits (about 39,000 digits)");
  }
  let larger = a;
  let smaller = b;
  while (smaller !== 0) {
    const remainder = remainderOfInts(larger, smaller);
    larger = smaller;
    smaller = remainder;
  }
  return larger < 0 ? subtractInts(0, larger) : larger;
}

function squareRoot(n: Int): Int {
  if (n < 0) refuse("sqrt_int", "an Int that is not negative", n);
  return n < 2 ** 52 ? Math.floor(Math.sqrt(Number(n))) : normalizeInt(largeSquareRoot(BigInt(n)));
}

/** The root of the upper half of the bits is so close that one Newton step leaves it at most a little too high. */
function largeSquareRoot(n: bigint): bigint {
  const shift = BigInt(bitLength(n) >> 2);
  const estimate = (BigInt(squareRoot(normalizeInt(n >> (2n * shift)))) + 1n) << shift;
  let root = (estimate + n / estimate) >> 1n;
  while (root * root > n) root--;
  return root;
}

const MAX_MODULAR_WORK = 2 ** 30;

function modularPower(base: Int, exponent: Int, modulus: Int, meter: BuiltinContext["meter"]): Int {
  if (modulus === 0) refuse("pow_mod", "a modulus other than 0", modulus);
  if (exponent < 0) refuse("pow_mod", "an exponent that is not negative", exponent);
  if (bitLength(exponent) * bitLength(modulus) > MAX_MODULAR_WORK) {
    raise("range", "pow_mod() needs the bits of the exponent times the bits of the modulus to be at most 2^30");
  }
  const size = magnitude(BigInt(modulus));
  const factor = ((BigInt(base) % size) + size) % size;
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    // With the largest moduli the whole takes minutes.
    if (typeof modulus === "bigint") meter.refuel();
    result = (result * result) % size;
    if (bit === "1") result = (result * factor) % size;
  }
  return normalizeInt(result);
}
