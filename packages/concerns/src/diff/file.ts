/** One changed file. Its blobs are read, and its lines diffed, only when something asks, and then once. */
import { once } from "../cache";
import type { Entry, Objects } from "../git/objects";
import { isUtf16 } from "../text";
import { type ChangedLines, changedLines } from "./changed-lines";
import { diffLines, type LineDiff } from "./lines";

export type ChangeKind = "added" | "modified" | "deleted" | "renamed";

export interface Side extends Entry {
  readonly path: string;
  readonly rawPath: string;
}

export type Content = "absent" | "text" | "binary" | "oversized" | "Git LFS";

export interface Comparison {
  readonly file: ChangedFile;
  readonly before: Content;
  readonly after: Content;
  /** Present when both sides could be read and one of them is text, as a Git LFS pointer also is. */
  readonly diff: LineDiff | undefined;
  /** What line triggers read; undefined when the file cannot be scanned. */
  lines(): ChangedLines | undefined;
}

/** Git's rule: a NUL this early makes a file binary. */
const SNIFFED_BYTES = 8000;
const LFS_POINTER = /^\s*version https?:\/\/(git-lfs\.github\.com|hawser\.github\.com|git-media\.io)\//;
const MAX_POINTER_BYTES = 1024;
const EMPTY = Buffer.alloc(0);
/** Their blobs are asked of git together, and so may all be in memory together. */
const FILES_AT_ONCE = 8;

export class ChangedFile {
  readonly before: Side | undefined;
  readonly after: Side | undefined;
  /** The new path, or the old one of a deleted file. */
  readonly path: string;
  readonly change: ChangeKind;
  readonly #objects: Objects;
  #comparison: Promise<Comparison> | undefined;

  constructor(objects: Objects, before: Side | undefined, after: Side | undefined) {
    this.#objects = objects;
    this.before = before;
    this.after = after;
    this.path = (after ?? before)?.path ?? "";
    this.change = !before ? "added" : !after ? "deleted" : before.rawPath === after.rawPath ? "modified" : "renamed";
  }

  /** A symlink's bytes are its target, and a submodule's are the line that git shows for it. */
  bytes(side: Side | undefined): Buffer | Promise<Buffer | undefined> {
    if (!side) return EMPTY;
    return side.kind === "submodule" ? Buffer.from(`Subproject commit ${side.id}\n`) : this.#objects.blob(side.id);
  }

  compare(): Promise<Comparison> {
    this.#comparison ??= Promise.all([this.bytes(this.before), this.bytes(this.after)]).then(([old, current]) =>
      compareBytes(this, old, current),
    );
    return this.#comparison;
  }
}

/** In the order of `files`, of which each is there once. */
export async function compareAll(files: readonly ChangedFile[]): Promise<Map<ChangedFile, Comparison>> {
  const distinct = [...new Set(files)];
  const comparisons = new Map<ChangedFile, Comparison>();
  for (let start = 0; start < distinct.length; start += FILES_AT_ONCE) {
    const batch = distinct.slice(start, start + FILES_AT_ONCE).map((file) => file.compare());
    for (const compared of await Promise.all(batch)) comparisons.set(compared.file, compared);
  }
  return comparisons;
}

function compareBytes(file: ChangedFile, old: Buffer | undefined, current: Buffer | undefined): Comparison {
  const before = file.before ? classify(old) : "absent";
  const after = file.after ? classify(current) : "absent";
  const diff = old && current && (isDiffable(before) || isDiffable(after)) ? diffLines(old, current) : undefined;
  const wide = after === "binary" && isUtf16(current);
  // A pointer's lines say nothing of the content that a checkout puts in its place.
  const isPointer = after === "Git LFS" || (before === "Git LFS" && after !== "text");
  return { file, before, after, diff, lines: once(() => (diff && !isPointer ? changedLines(diff, wide) : undefined)) };
}

function isDiffable(content: Content): boolean {
  return content === "text" || content === "Git LFS";
}

export function classify(bytes: Buffer | undefined): Content {
  if (!bytes) return "oversized";
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return "binary";
  return bytes.length <= MAX_POINTER_BYTES && LFS_POINTER.test(bytes.toString("latin1")) ? "Git LFS" : "text";
}
