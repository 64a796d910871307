/**
 * Messages as bytes: a line of JSON, and then the value as it is stored, which thus needs no escaping.
 * docs/cluster.md has the format. Reading gives nothing for bytes that are no such message.
 */
import type { Letter, Update } from "@soma/runtime/hosting";

export interface SlotUpdate extends Update {
  /** As `Cell.slot`. */
  readonly slot: string;
}

interface SentLetter extends Letter {
  /** The sender's cluster name and node id. */
  readonly from: readonly [string, string];
}

interface Digest {
  readonly node: string;
  readonly slot: string;
  readonly sums: readonly unknown[];
}

const FORMAT = 1;

export function writeUpdate({ slot, key, counter, writer, text }: SlotUpdate): Uint8Array {
  return write({ format: FORMAT, slot, key, counter, writer }, text ?? "");
}

export function readUpdate(data: Uint8Array): SlotUpdate | undefined {
  const [{ slot, key, counter, writer }, text] = read(data);
  if (typeof slot !== "string" || typeof key !== "string" || typeof writer !== "string") return undefined;
  return isCount(counter) ? { slot, key, counter, writer, text: text === "" ? null : text } : undefined;
}

export function writeLetter({ series, serial, name, from, text }: SentLetter): Uint8Array {
  return write({ format: FORMAT, series, serial, name, from }, text);
}

export function readLetter(data: Uint8Array): SentLetter | undefined {
  const [{ series, serial, name, from }, text] = read(data);
  if (typeof series !== "string" || !isCount(serial) || typeof name !== "string") return undefined;
  return Array.isArray(from) ? { series, serial, name, from: [String(from[0]), String(from[1])], text } : undefined;
}

export function writeDigest(digest: Digest): Uint8Array {
  return write({ format: FORMAT, ...digest }, "");
}

export function readDigest(data: Uint8Array): Digest | undefined {
  const [{ node, slot, sums }] = read(data);
  return typeof node === "string" && typeof slot === "string" && Array.isArray(sums) ? { node, slot, sums } : undefined;
}

export function fieldsOf(json: string): Record<string, unknown> {
  try {
    const fields: unknown = JSON.parse(json);
    return isRecord(fields) ? fields : {};
  } catch {
    return {};
  }
}

function write(head: object, text: string): Uint8Array {
  return Buffer.from(`${JSON.stringify(head)}\n${text}`);
}

function read(data: Uint8Array): [head: Record<string, unknown>, text: string] {
  const whole = Buffer.from(data.buffer, data.byteOffset, data.length).toString();
  const end = whole.indexOf("\n");
  const head = end < 0 ? {} : fieldsOf(whole.slice(0, end));
  return [head.format === FORMAT ? head : {}, whole.slice(end + 1)];
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
