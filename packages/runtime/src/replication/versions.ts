/** The version of each key of a replicated slot, deleted keys included, the outbox, and a digest. */
import { hash } from "node:crypto";
import type { TextMap } from "../storage/storage";

/** One key's state, as nodes tell each other of it. */
export interface Update {
  readonly key: string;
  readonly counter: number;
  /** The id of the node that made the write. */
  readonly writer: string;
  /** The value as it is stored, or `null` for a delete. */
  readonly text: string | null;
}

export interface Version {
  readonly counter: number;
  readonly writer: string;
  /** Of the whole update. */
  readonly checksum: number;
}

/** Keys are summed in this many parts, so that a difference costs a repair of its part alone. */
const PARTS = 64;
export const DIGEST_MODULUS = 2 ** 48;

/** In the outbox, in place of a version: the settled one is to be sent again. */
const AGAIN = "";

const SUMS = "sums";

/**
 * A local write costs one row here, in the outbox. Its version is *settled*, and counts in the digest, once it has
 * been sent, which happens in batches and outside any handler.
 */
export class Versions {
  constructor(
    readonly settled: TextMap,
    readonly outbox: TextMap,
    private readonly summary: TextMap,
  ) {}

  get(key: string): Version | undefined {
    return versionIn(this.outbox.get(key) || this.settled.get(key));
  }

  /** Goes once through the outbox. */
  *unsent(): Generator<[key: string, version: Version]> {
    const scan = this.outbox.scan();
    for (let entry = scan(); entry; entry = scan()) {
      const [key, text] = entry;
      yield [key, versionIn(text || this.settled.get(key)) as Version];
    }
  }

  propose(update: Update): void {
    this.outbox.set(update.key, textOf(versionOf(update)));
  }

  proposeAgain(key: string): void {
    if (this.outbox.get(key) === undefined) this.outbox.set(key, AGAIN);
  }

  /** The others have these versions, so nothing is left to send for their keys. */
  settle(versions: ReadonlyMap<string, Version>): void {
    if (versions.size === 0) return;
    const sums = this.digest();
    for (const [key, { checksum }] of versions) {
      const [part, replaced] = [partOf(key), versionIn(this.settled.get(key))?.checksum ?? 0];
      sums[part] = ((sums[part] as number) + checksum - replaced + DIGEST_MODULUS) % DIGEST_MODULUS;
    }
    this.summary.set(SUMS, JSON.stringify(sums));
    this.settled.setAll([...versions].map(([key, version]) => [key, textOf(version)]));
    if (this.outbox.size() > 0) this.outbox.deleteAll([...versions.keys()]);
  }

  digest(): number[] {
    const text = this.summary.get(SUMS);
    return text === undefined ? new Array(PARTS).fill(0) : JSON.parse(text);
  }
}

export function versionOf(update: Update): Version {
  return { counter: update.counter, writer: update.writer, checksum: checksumOf(update) };
}

function textOf({ counter, writer, checksum }: Version): string {
  return JSON.stringify([counter, writer, checksum]);
}

function versionIn(text: string | undefined): Version | undefined {
  if (text === undefined) return undefined;
  const [counter, writer, checksum] = JSON.parse(text) as [number, string, number];
  return { counter, writer, checksum };
}

export function partOf(key: string): number {
  return Number.parseInt(hash("sha256", key).slice(0, 2), 16) % PARTS;
}

export function checksumOf({ key, counter, writer, text }: Update): number {
  return Number.parseInt(hash("sha256", JSON.stringify([key, counter, writer]) + (text ?? "")).slice(0, 12), 16);
}

/** A total order. The text settles it where copies of one data folder gave one version to two values. */
export function compareUpdates(a: Update, b: Update): number {
  return a.counter - b.counter || compare(a.writer, b.writer) || compare(a.text ?? "", b.text ?? "");
}

function compare(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}
