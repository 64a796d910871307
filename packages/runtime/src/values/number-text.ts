/** Numbers read from text, and Floats written as text. */
import { checkIntBits, normalizeInt } from "./int";
import { Float, type Int } from "./value";

const DECIMAL_INT = /^[+-]?\d+$/;
const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?inf(?:inity)?$/i;
const NOT_A_NUMBER = /^[+-]?nan$/i;

/** An optional sign and digits, and nothing else. */
export function intFromText(text: string, base = 10): Int | undefined {
  if (base === 10 && text.length <= 15) return DECIMAL_INT.test(text) ? Number(text) + 0 : undefined;
  const digit = base <= 10 ? `0-${base - 1}` : `0-9a-${(base - 1).toString(base)}`;
  if (!new RegExp(`^[+-]?[${digit}]+$`, "i").test(text)) return undefined;
  const digits = text.replace(/^[+-]?0*/, "");
  checkIntBits((digits.length - 1) * Math.log2(base));
  const size = base === 10 ? BigInt(digits) : digitsValue(digits, base);
  return normalizeInt(text.startsWith("-") ? -size : size);
}

/** By halves, since a digit at a time is quadratic. Ten digits of any base are a safe integer. */
function digitsValue(digits: string, base: number): bigint {
  if (digits.length <= 10) return BigInt(Number.parseInt(digits || "0", base));
  const low = digits.length >> 1;
  const high = digitsValue(digits.slice(0, -low), base);
  return high * BigInt(base) ** BigInt(low) + digitsValue(digits.slice(-low), base);
}

/** Decimal notation, `inf` or `NaN`, with no blanks. */
export function doubleFromText(text: string): number | undefined {
  if (DECIMAL_FLOAT.test(text)) return Number(text);
  if (INFINITY.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return NOT_A_NUMBER.test(text) ? Number.NaN : undefined;
}

export function finiteFloatFromText(text: string): Float | undefined {
  const value = doubleFromText(text);
  return value !== undefined && Number.isFinite(value) ? new Float(value) : undefined;
}

/** An Int if the text spells one, else a finite Float. */
export function numberFromText(text: string): Int | Float | undefined {
  return intFromText(text) ?? finiteFloatFromText(text);
}

/** A magnitude of `digits` × 10^`exponent`. */
export interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

/** The fewest digits that read back as this finite double's magnitude. */
export function shortestDecimal(value: number): Decimal {
  const [mantissa = "", power] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  return { digits, exponent: Number(power) - digits.length + 1 };
}

/** Never with an exponent, and always with a point. */
export function floatText(value: number): string {
  if (Number.isNaN(value)) return "NaN";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (Object.is(value, -0)) return "-0.0";
  const text = String(value);
  if (!text.includes("e")) return Number.isInteger(value) ? `${text}.0` : text;
  const { digits, exponent } = shortestDecimal(value);
  const size = exponent >= 0 ? `${digits}${"0".repeat(exponent)}.0` : `0.${digits.padStart(-exponent, "0")}`;
  return value < 0 ? `-${size}` : size;
}
