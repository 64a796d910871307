/** One row and its line: the RFC 8785 form of the caller's fields, `prev` and `row_sha256`. */
import { createHash } from "node:crypto";
import { canonicalize } from "json-canonicalize";
import { BrokenChainError, LedgerError } from "./errors";

/** The `prev` of a ledger's first row. */
export const GENESIS = "genesis";

export const MAX_ROW_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 100;

/** What an editor or a checkout does to a sound file. Undoing it loses no row. */
const SLIPS = [
  [/^\uFEFF|^\uFFFD{2}/, "the line begins with a byte order mark; save the file as UTF-8 without one"],
  [/\r/, "the line ends in CRLF or CR; convert the file's line endings to LF"],
  [/^\s*$/, "the line is blank; remove it"],
] as const;

export type Chained<Row> = Row & {
  /** The previous row's `row_sha256`, or `genesis`. */
  readonly prev: string;
  /** The SHA-256, in hex, of this row's canonical form without this field. */
  readonly row_sha256: string;
};

/** Links `row` to the one before it. Refuses a row that would not read back as it was written. */
export function seal<Row extends object>(row: Row, prev: string): { row: Chained<Row>; line: string } {
  const flaw = isRecord(row) ? (reservedField(row) ?? findFlaw(row, 0)) : "it is not a plain object";
  if (flaw) throw new LedgerError("invalid_row", `The row cannot be appended: ${flaw}.`);
  const members = canonicalMembers({ ...row, prev });
  const hash = hashOf(members);
  const line = joinMembers(members.set("row_sha256", `"${hash}"`));
  if (Buffer.byteLength(line) > MAX_ROW_BYTES) {
    throw new LedgerError("invalid_row", "The row cannot be appended: it is over 64 MiB. Split it.");
  }
  return { row: { ...row, prev, row_sha256: hash }, line };
}

/** The row on line `number`, if the line is canonical and matches its own hash. */
export function unseal(line: Buffer, number: number): Chained<object> {
  const text = line.toString();
  const row = parseRecord(text);
  const members = !row || findFlaw(row, 0) ? undefined : canonicalMembers(row);
  if (!row || !members || !line.equals(Buffer.from(joinMembers(members)))) {
    const form = row
      ? "in canonical (RFC 8785) form; it was edited or reformatted"
      : "a JSON object; it is torn or was edited";
    throw new BrokenChainError(number, null, slipIn(text) ?? `the line is not ${form}`);
  }
  members.delete("row_sha256");
  if (row.row_sha256 !== hashOf(members)) {
    throw new BrokenChainError(number, "row_sha256", "row_sha256 does not match the row; the row was edited");
  }
  if (typeof row.prev !== "string") throw new BrokenChainError(number, "prev", "prev is missing");
  return { ...row, prev: row.prev, row_sha256: row.row_sha256 };
}

export function slipIn(line: string): string | undefined {
  return SLIPS.find(([slip]) => slip.test(line))?.[1];
}

/** Each field is serialised once, and serves the forms with and without `row_sha256`. */
function canonicalMembers(row: object): Map<string, string> {
  return new Map(Object.entries(row).map(([key, value]) => [key, canonicalize(value)]));
}

function joinMembers(members: Map<string, string>): string {
  const sorted = [...members.keys()].sort();
  return `{${sorted.map((key) => `${JSON.stringify(key)}:${members.get(key)}`).join(",")}}`;
}

function hashOf(members: Map<string, string>): string {
  return createHash("sha256").update(joinMembers(members)).digest("hex");
}

function parseRecord(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function reservedField(row: object): string | undefined {
  const field = ["prev", "row_sha256"].find((name) => name in row);
  return field && `the ledger sets '${field}' itself`;
}

/** Why `value` has no RFC 8785 form, or has one that json-canonicalize gets wrong (`toJSON`, lone surrogates). */
function findFlaw(value: unknown, depth: number): string | undefined {
  if (value === null || typeof value === "boolean") return undefined;
  if (typeof value === "string") return value.isWellFormed() ? undefined : "a string holds a lone surrogate";
  if (typeof value === "number") return Number.isFinite(value) ? undefined : `${value} is not a JSON number`;
  if (depth > MAX_DEPTH) return `it is circular, or nested more than ${MAX_DEPTH} deep`;
  if (Array.isArray(value)) return firstFlaw(value, depth + 1);
  if (!isRecord(value)) return `it holds ${Object.prototype.toString.call(value)}, which is not JSON data`;
  if (Object.hasOwn(value, "toJSON")) return "it has a key named 'toJSON'";
  return firstFlaw(Object.keys(value), depth) ?? firstFlaw(Object.values(value), depth + 1);
}

function firstFlaw(values: readonly unknown[], depth: number): string | undefined {
  for (const value of values) {
    const flaw = findFlaw(value, depth);
    if (flaw) return flaw;
  }
  return undefined;
}
