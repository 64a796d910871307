/**
 * Messages as bytes: a line of JSON, and then the value as it is stored, which thus needs no escaping.
 * docs/cluster.md has the format. Reading gives nothing for bytes that are no such message.
 */
import type { Letter, Update } from "@soma/runtime/hosting";

export interface SlotUpdate extends Update {
  /** As `Cell.slot`. */
  readonly slot: string;
}

export interface SentLetter extends Letter {
  /** The sender's cluster name and node id. */
  readonly from: readonly [string, string];
}

export interface Digests {
  readonly node: string;
  readonly slots: Readonly<Record<string, unknown>>;
}

const FORMAT = 1;

export function writeUpdate({ text, ...head }: SlotUpdate): Uint8Array {
  return write(head, text ?? "");
}

export function readUpdate(data: Uint8Array): SlotUpdate | undefined {
  const [{ slot, key, counter, writer }, text] = read(data);
  if (typeof slot !== "string" || typeof key !== "string" || typeof writer !== "string") return undefined;
  if (typeof counter !== "number" || !Number.isSafeInteger(counter) || counter < 0) return undefined;
  return { slot, key, counter, writer, text: text === "" ? null : text };
}

export function writeLetter({ text, ...head }: SentLetter): Uint8Array {
  return write(head, text);
}

export function readLetter(data: Uint8Array): SentLetter | undefined {
  const [{ id, name, from }, text] = read(data);
  if (typeof id !== "string" || typeof name !== "string" || !Array.isArray(from)) return undefined;
  return { id, name, from: [String(from[0]), String(from[1])], text };
}

export function writeDigests(digests: Digests): Uint8Array {
  return write(digests, "");
}

export function readDigests(data: Uint8Array): Digests | undefined {
  const [{ node, slots }] = read(data);
  return typeof node === "string" && isRecord(slots) ? { node, slots } : undefined;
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
  return Buffer.from(`${JSON.stringify({ format: FORMAT, ...head })}\n${text}`);
}

function read(data: Uint8Array): [head: Record<string, unknown>, text: string] {
  const whole = Buffer.from(data.buffer, data.byteOffset, data.length).toString();
  const end = whole.indexOf("\n");
  const head = end < 0 ? {} : fieldsOf(whole.slice(0, end));
  return [head.format === FORMAT ? head : {}, whole.slice(end + 1)];
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
