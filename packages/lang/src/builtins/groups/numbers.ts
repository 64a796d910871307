/** Builtins on numbers, on the bits of Ints, and on many numbers at once. */
import { FLOAT, type Group, NATIVE, NATIVE_FLOAT, NATIVE_INT, NATIVE_STRING } from "../row";

// biome-ignore format: one row a line
export const NUMBERS: Group = { title: "Numbers", rows: [
  ["abs(x)", "`x` without its sign, in the same type.", NATIVE],
  ["floor(x)", "The greatest Int that is not above `x`. NaN and the infinities raise `range`, as in `ceil` and `round`.", NATIVE_INT],
  ["ceil(x)", "The least Int that is not below `x`.", NATIVE_INT],
  ["round(x)", "The nearest Int; a half goes away from zero.", NATIVE_INT],
  ["round(x, places)", "The Float left by rounding `x` as it is printed to at most 15 decimal places, so that 2.675 becomes 2.68.", NATIVE_FLOAT],
  ["to_fixed(x, places)", "`x` as text with exactly that many decimal places (0 to 100), rounded as `round` does.", NATIVE_STRING],
  ["idiv(a, b)", "The quotient of two Ints, dropping the fraction.", NATIVE_INT],
  ["floor_div(a, b)", "The quotient of two Ints, rounded down.", NATIVE_INT],
  ["mod(a, b)", "What `floor_div` leaves over; its sign is that of `b`.", NATIVE_INT],
  ["divmod(a, b)", "`[floor_div(a, b), mod(a, b)]`."],
  ["div_round(a, b)", "The quotient of two Ints, rounded exactly to the nearest Int; a half goes away from zero.", NATIVE_INT],
  ["min(a, b, more…)", "The least of the numbers: a Float if any of them is one.", NATIVE],
  ["min(xs)", "The same for the numbers in a List; `()` if it is empty."],
  ["max(a, b, more…)", "The greatest of the numbers: a Float if any of them is one.", NATIVE],
  ["max(xs)", "The same for the numbers in a List; `()` if it is empty."],
  ["clamp(x, low, high)", "The number nearest to `x` from `low` to `high`: a Float if any of the three is one.", NATIVE],
  ["pow(x, y)", "`x` to the power `y`, as a Float.", NATIVE_FLOAT],
  ["ipow(base, exponent)", "An Int to a power of 0 or more, exactly.", NATIVE_INT],
  ["sqrt(x)", "The square root; NaN below zero.", NATIVE_FLOAT],
  ["exp(x)", "e to the power `x`.", NATIVE_FLOAT],
  ["log(x)", "The natural logarithm.", { ...NATIVE_FLOAT, aliases: ["ln"] }],
  ["log10(x)", "The logarithm to base 10.", NATIVE_FLOAT],
  ["sin(x)", "The sine of an angle in radians.", NATIVE_FLOAT],
  ["cos(x)", "The cosine of an angle in radians.", NATIVE_FLOAT],
  ["tan(x)", "The tangent of an angle in radians.", NATIVE_FLOAT],
  ["asin(x)", "The angle with that sine. Raises `range` outside -1 to 1.", NATIVE_FLOAT],
  ["acos(x)", "The angle with that cosine. Raises `range` outside -1 to 1.", NATIVE_FLOAT],
  ["atan(x)", "The angle with that tangent.", NATIVE_FLOAT],
  ["atan2(y, x)", "The angle of the point (`x`, `y`), from -π to π.", NATIVE_FLOAT],
  ["pi()", "The Float nearest to π.", NATIVE_FLOAT],
  ["gcd(a, b)", "The greatest common divisor of two Ints, 0 or more. Raises `range` if both have over 2^17 bits.", NATIVE_INT],
  ["sqrt_int(n)", "The greatest Int whose square is not above `n`, which may not be negative.", NATIVE_INT],
  ["pow_mod(base, exponent, modulus)", "The power's remainder, never negative, without building the power. Raises `range` if the bits of the exponent times those of the modulus pass 2^30.", NATIVE_INT],
  ["random()", "A random Float from 0 up to but not including 1.", { ...NATIVE_FLOAT, effects: ["random"] }],
  ["random(low?, high)", "A random Int from `low` (0 by default) up to but not including `high`; `low` if there is none.", { ...NATIVE_INT, effects: ["random"] }],
] };

// biome-ignore format: one row a line
export const BITS: Group = { title: "Bits", rows: [
  ["band(a, b)", "The bits set in both Ints. A negative Int has endless leading ones, so no bit operation wraps.", NATIVE_INT],
  ["bor(a, b)", "The bits set in either Int.", NATIVE_INT],
  ["bxor(a, b)", "The bits set in exactly one of the Ints.", NATIVE_INT],
  ["bnot(a)", "Every bit flipped, which is `-a - 1`.", NATIVE_INT],
  ["shl(a, n)", "`a` shifted left by `n` bits.", NATIVE_INT],
  ["shr(a, n)", "`a` shifted right by `n` bits, keeping its sign.", NATIVE_INT],
  ["bit_test(a, i)", "Bit `i` of `a`, as 1 or 0. Bit 0 is the lowest.", NATIVE_INT],
  ["bit_set(a, i)", "`a` with bit `i` made 1.", NATIVE_INT],
  ["bit_clr(a, i)", "`a` with bit `i` made 0.", NATIVE_INT],
  ["bit_next(a, i)", "The lowest bit from `i` upward that is 1, or -1.", NATIVE_INT],
  ["bit_len(a)", "How many bits the magnitude of `a` needs.", NATIVE_INT],
] };

// biome-ignore format: one row a line
export const STATISTICS: Group = { title: "Statistics", rows: [
  ["sum(xs, more…)", "The total of a List of numbers, or of the arguments: exact for Ints, a Float if any is one, and 0 for none."],
  ["product(xs, more…)", "As `sum`, but multiplying; 1 for none."],
  ["avg(xs, more…)", "The sum divided by the count as `/` would, so an Int if that is exact; `()` for none."],
  ["median(xs, more…)", "The middle number in order, or the mean of the middle two. Raises `empty` for none."],
  ["pvariance(xs, more…)", "The variance of a whole population. Raises `empty` for none.", FLOAT],
  ["pstdev(xs, more…)", "The square root of `pvariance`.", { ...FLOAT, aliases: ["stddev"] }],
  ["variance(xs, more…)", "The variance of a sample, dividing by one less than the count. Raises `empty` below two numbers.", FLOAT],
  ["stdev(xs, more…)", "The square root of `variance`.", FLOAT],
  ["quantile(xs, q)", "The value a fraction `q` of the way through the sorted List, interpolating between neighbours. The List may not be empty.", FLOAT],
] };
