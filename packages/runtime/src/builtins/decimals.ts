/** Numbers rounded to decimal places, and written in fixed or exponent notation. */
import { magnitude } from "../values/int";
import { type Decimal, floatText, shortestDecimal } from "../values/number-text";
import { Float, type Int } from "../values/value";

/** Rounds the number as it is printed, not as it is stored, so that 2.675 gives 2.68. A half goes away from zero. */
export function fixedText(value: Int | Float, places: number): string {
  if (value instanceof Float && !Number.isFinite(value.value)) return floatText(value.value);
  const { digits, exponent } = value instanceof Float ? shortestDecimal(value.value) : intDecimal(value);
  const kept = digits.length + exponent + places;
  const roundsUp = digits.charAt(kept) >= "5";
  const head = digits.slice(0, Math.max(kept, 0)).padEnd(kept, "0");
  const units = (roundsUp ? String(BigInt(head) + 1n) : head).padStart(places + 1, "0");
  const sign = isNegative(value) && /[1-9]/.test(units) ? "-" : "";
  return sign + withPoint(units, units.length - places);
}

/** As C's `%e` does: it rounds the exact value, and a half goes to the even digit. */
export function exponentText(value: Int | Float, places: number): string {
  if (value instanceof Float && !Number.isFinite(value.value)) return floatText(value.value);
  const { digits, exponent } = value instanceof Float ? exactDecimal(value.value) : intDecimal(value);
  const head = digits.slice(0, places + 1).padEnd(places + 1, "0");
  const rest = digits.slice(places + 1);
  const roundsUp = /^50*$/.test(rest) ? /[13579]$/.test(head) : rest >= "5";
  const units = roundsUp ? String(BigInt(head) + 1n) : head;
  const power = digits.length - 1 + exponent + units.length - head.length;
  const suffix = `e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
  return (isNegative(value) ? "-" : "") + withPoint(units.slice(0, places + 1), 1) + suffix;
}

function isNegative(value: Int | Float): boolean {
  return (value instanceof Float ? value.value : value) < 0;
}

function withPoint(digits: string, position: number): string {
  return position === digits.length ? digits : `${digits.slice(0, position)}.${digits.slice(position)}`;
}

function intDecimal(n: Int): Decimal {
  return { digits: String(magnitude(BigInt(n))), exponent: 0 };
}

/** A double is some whole m over 2^k, which is m × 5^k over 10^k. */
function exactDecimal(value: number): Decimal {
  let whole = Math.abs(value);
  let halvings = 0;
  for (; !Number.isInteger(whole); whole *= 2) halvings++;
  return { digits: String(BigInt(whole) * 5n ** BigInt(halvings)), exponent: -halvings };
}
