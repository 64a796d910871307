/** Closed intervals of numbers, and exact arithmetic on those of Ints. An empty interval is `undefined`. */

/** For Ints a bigint, or an infinity where there is no limit; for Floats a double. JavaScript orders the two exactly. */
export type Bound = bigint | number;

export interface Interval {
  readonly low: Bound;
  readonly high: Bound;
}

export const UNBOUNDED: Interval = { low: -Infinity, high: Infinity };
export const NATURALS: Interval = { low: 0n, high: Infinity };

/** Repeated squaring doubles the digits of a bound each time, so bounds are loosened past this. */
const LARGEST_BOUND = 2n ** 1100n;

export function between(low: Bound, high: Bound): Interval | undefined {
  return low <= high ? { low, high } : undefined;
}

export function point(value: Bound): Interval {
  return { low: value, high: value };
}

export function lesser(a: Bound, b: Bound): Bound {
  return a < b ? a : b;
}

export function greater(a: Bound, b: Bound): Bound {
  return a > b ? a : b;
}

export function covers(outer: Interval | undefined, inner: Interval | undefined): boolean {
  if (!inner || outer === inner || outer === UNBOUNDED) return true;
  return outer !== undefined && outer.low <= inner.low && inner.high <= outer.high;
}

export function hull(a: Interval | undefined, b: Interval | undefined): Interval | undefined {
  if (!a || !b || a === b) return a ?? b;
  if (a === UNBOUNDED || b === UNBOUNDED) return UNBOUNDED;
  return { low: lesser(a.low, b.low), high: greater(a.high, b.high) };
}

export function overlap(a: Interval | undefined, b: Interval | undefined): Interval | undefined {
  if (!a || !b) return undefined;
  if (covers(b, a)) return a;
  return covers(a, b) ? b : between(greater(a.low, b.low), lesser(a.high, b.high));
}

export function negated({ low, high }: Interval): Interval {
  return { low: -high, high: -low };
}

export function sum(a: Interval, b: Interval): Interval {
  return loosened(added(a.low, b.low), added(a.high, b.high));
}

export function difference(a: Interval, b: Interval): Interval {
  return sum(a, negated(b));
}

export function product(a: Interval, b: Interval): Interval {
  const corners = [a.low, a.high].flatMap((x) => [multiplied(x, b.low), multiplied(x, b.high)]);
  return loosened(corners.reduce(lesser), corners.reduce(greater));
}

/** `zero` is 0 in the interval's own kind of number. */
export function magnitudes({ low, high }: Interval, zero: Bound): Interval {
  return { low: greater(zero, greater(low, -high)), high: greater(-low, high) };
}

/** The quotient with its fraction dropped, which is never further from 0 than the dividend. */
export function truncatedQuotient(a: Interval, b: Interval): Interval {
  if (b.high < 0) return negated(truncatedQuotient(a, negated(b)));
  const { high: largest } = magnitudes(a, 0n);
  if (b.low < 0) return { low: -largest, high: largest };
  const divisors = [greater(b.low, 1n), greater(b.high, 1n)];
  const corners = [a.low, a.high].flatMap((x) => divisors.map((y) => divided(x, y)));
  return { low: corners.reduce(lesser), high: corners.reduce(greater) };
}

/** What `%` leaves: it has the dividend's sign, and is smaller than the divisor. */
export function remainder(a: Interval, b: Interval): Interval {
  const [x, y] = [onlyInt(a), onlyInt(b)];
  if (x !== undefined && y) return point(x % y);
  const most = greater(added(magnitudes(b, 0n).high, -1n), 0n);
  return { low: greater(lesser(a.low, 0n), -most), high: lesser(greater(a.high, 0n), most) };
}

/** What `mod` leaves: it has the divisor's sign. */
export function modulus(a: Interval, b: Interval): Interval {
  const [x, y] = [onlyInt(a), onlyInt(b)];
  if (x !== undefined && y) return point(((x % y) + y) % y);
  return { low: lesser(added(b.low, 1n), 0n), high: greater(added(b.high, -1n), 0n) };
}

function onlyInt({ low, high }: Interval): bigint | undefined {
  return typeof low === "bigint" && low === high ? low : undefined;
}

/** Two lower bounds or two upper ones, so never opposite infinities. */
function added(a: Bound, b: Bound): Bound {
  if (typeof a === "number") return a;
  return typeof b === "number" ? b : a + b;
}

function multiplied(a: Bound, b: Bound): Bound {
  if (typeof a === "bigint" && typeof b === "bigint") return a * b;
  if (a === 0n || b === 0n) return 0n;
  return a < 0 === b < 0 ? Infinity : -Infinity;
}

/** The divisor is positive. */
function divided(a: Bound, b: Bound): Bound {
  if (typeof b === "number") return 0n;
  return typeof a === "number" ? a : a / b;
}

function loosened(low: Bound, high: Bound): Interval {
  return {
    low: low < -LARGEST_BOUND ? -Infinity : lesser(low, LARGEST_BOUND),
    high: high > LARGEST_BOUND ? Infinity : greater(high, -LARGEST_BOUND),
  };
}
