/** Number literals: Ints, Floats, durations and percentages. */
import { MAX_INT_BITS } from "../../limits";
import type { TokenValue } from "./token";

const DIGITS = String.raw`\d(?:[\d_]*\d)?`;
const RADIX = String.raw`0[xX][\da-fA-F](?:[\da-fA-F_]*[\da-fA-F])?|0[bB][01](?:[01_]*[01])?`;
const DECIMAL = String.raw`${DIGITS}(?<fraction>(?:\.${DIGITS})?(?:[eE][+-]?${DIGITS})?)`;
const SUFFIX = String.raw`(?:ms|s|min|h|d|years?)\b|%(?![\w(])`;
const NUMBER = new RegExp(`(?<digits>${RADIX}|${DECIMAL})(?<suffix>${SUFFIX})?`, "y");

/** Nearly every number is one. */
const SMALL_INT = /\d{1,15}(?![\w.%])/y;

const DAY = 86_400_000;
const MILLISECONDS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  min: 60_000,
  h: 3_600_000,
  d: DAY,
  year: 365.25 * DAY,
  years: 365.25 * DAY,
};

export interface ScannedNumber {
  readonly length: number;
  /** Absent if the number is too large. */
  readonly token: TokenValue | undefined;
}

/** Reads the number that starts with the digit at `start`. */
export function scanNumber(text: string, start: number): ScannedNumber {
  SMALL_INT.lastIndex = start;
  const small = SMALL_INT.exec(text)?.[0];
  if (small) return { length: small.length, token: { kind: "int", value: BigInt(small) } };
  NUMBER.lastIndex = start;
  const { digits = "", fraction, suffix = "" } = NUMBER.exec(text)?.groups ?? {};
  const plain = digits.replaceAll("_", "");
  return { length: digits.length + suffix.length, token: tokenOf(plain, Boolean(fraction), suffix) };
}

function tokenOf(digits: string, isFloat: boolean, suffix: string): TokenValue | undefined {
  const unit = MILLISECONDS[suffix];
  if (suffix === "%" || (isFloat && unit === undefined)) return { kind: "float", value: Number(digits) };
  const value = isFloat ? wholeMilliseconds(Number(digits) * (unit ?? 1)) : intOf(digits, unit ?? 1);
  return value === undefined ? undefined : { kind: unit === undefined ? "int" : "duration", value };
}

function intOf(digits: string, factor: number): bigint | undefined {
  const isPlainlyTooLong = digits.length > MAX_INT_BITS / 3 && !/^0[bB]/.test(digits);
  if (isPlainlyTooLong) return undefined;
  const value = BigInt(digits) * BigInt(factor);
  return value >> BigInt(MAX_INT_BITS) === 0n ? value : undefined;
}

function wholeMilliseconds(milliseconds: number): bigint | undefined {
  // `4.35 * 1000` is 4349.999…: round the binary error away before cutting.
  const rounded = Number(milliseconds.toPrecision(15));
  return Number.isFinite(rounded) ? BigInt(Math.trunc(rounded)) : undefined;
}
