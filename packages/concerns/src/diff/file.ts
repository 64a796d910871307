/** One changed file. Its blobs are read, and its lines diffed, only when something asks, and then once. */
import { once } from "../cache";
import type { Entry, Objects } from "../git/objects";
import { asciiOfUtf16, fromRaw, isUtf16 } from "../text";
import { diffLines, type LineDiff, tally, withoutEnding } from "./lines";

export type ChangeKind = "added" | "modified" | "deleted" | "renamed";

export interface Side extends Entry {
  readonly path: string;
  readonly rawPath: string;
}

export type Content = "absent" | "text" | "binary" | "oversized" | "Git LFS";

export interface Comparison {
  readonly before: Content;
  readonly after: Content;
  /** Present when both sides could be read and one of them is text, as a Git LFS pointer also is. */
  readonly diff: LineDiff | undefined;
}

export interface Line {
  /** Counted from 1, in the old file for a removed line and in the new file for an added one. */
  readonly number: number;
  /** Without its line ending. */
  readonly text: string;
}

export interface ChangedLines {
  readonly added: readonly Line[];
  readonly removed: readonly Line[];
}

/** Git's rule: a NUL this early makes a file binary. */
const SNIFFED_BYTES = 8000;
const LFS_POINTER = /^\s*version https?:\/\/(git-lfs\.github\.com|hawser\.github\.com|git-media\.io)\//;
const MAX_POINTER_BYTES = 1024;
const EMPTY = Buffer.alloc(0);

export class ChangedFile {
  readonly before: Side | undefined;
  readonly after: Side | undefined;
  /** The new path, or the old one of a deleted file. */
  readonly path: string;
  readonly change: ChangeKind;
  readonly #objects: Objects;

  constructor(objects: Objects, before: Side | undefined, after: Side | undefined) {
    this.#objects = objects;
    this.before = before;
    this.after = after;
    this.path = (after ?? before)?.path ?? "";
    this.change = !before ? "added" : !after ? "deleted" : before.rawPath === after.rawPath ? "modified" : "renamed";
  }

  /** A symlink's bytes are its target, and a submodule's are the line that git shows for it. */
  async bytes(side: Side | undefined): Promise<Buffer | undefined> {
    if (!side) return EMPTY;
    return side.kind === "submodule" ? Buffer.from(`Subproject commit ${side.id}\n`) : this.#objects.blob(side.id);
  }

  readonly compare = once(async (): Promise<Comparison> => {
    const [old, current] = await Promise.all([this.bytes(this.before), this.bytes(this.after)]);
    const [before, after] = [
      this.before ? classify(old) : "absent",
      this.after ? classify(current) : "absent",
    ] as const;
    const readable = old && current && [before, after].some((content) => content === "text" || content === "Git LFS");
    return { before, after, diff: readable ? diffLines(old, current) : undefined };
  });

  readonly lines = once(async (): Promise<ChangedLines | undefined> => {
    const { before, after, diff } = await this.compare();
    // A pointer's lines say nothing of the content that a checkout puts in its place.
    if (after === "Git LFS" || (before === "Git LFS" && after !== "text")) return undefined;
    const lines = diff && (diff.replaced ? multisetDifference(diff) : editedLines(diff));
    if (!lines || after !== "binary" || !isUtf16(await this.bytes(this.after))) return lines;
    return { ...lines, added: lines.added.map(({ number, text }) => ({ number, text: asciiOfUtf16(text) })) };
  });
}

export function classify(bytes: Buffer | undefined): Content {
  if (!bytes) return "oversized";
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return "binary";
  return bytes.length <= MAX_POINTER_BYTES && LFS_POINTER.test(bytes.toString("latin1")) ? "Git LFS" : "text";
}

function editedLines({ offset, before, after, edits }: LineDiff): ChangedLines {
  const [added, removed]: [Line[], Line[]] = [[], []];
  const take = (into: Line[], lines: readonly string[], start: number, length: number): void => {
    for (let index = start; index < start + length; index++) into.push(toLine(lines[index] ?? "", offset + index + 1));
  };
  for (const edit of edits) {
    take(added, after, edit.afterStart, edit.added);
    take(removed, before, edit.beforeStart, edit.removed);
  }
  return { added, removed };
}

function multisetDifference({ before, after }: LineDiff): ChangedLines {
  return { added: surplus(after, before), removed: surplus(before, after) };
}

/** Of several equal lines, the later ones count as the surplus. */
function surplus(lines: readonly string[], others: readonly string[]): Line[] {
  const unmatched = tally(others);
  return lines.flatMap((raw, index) => {
    const left = unmatched.get(raw) ?? 0;
    if (left === 0) return [toLine(raw, index + 1)];
    unmatched.set(raw, left - 1);
    return [];
  });
}

function toLine(raw: string, number: number): Line {
  const text = fromRaw(withoutEnding(raw));
  return { number, text: number === 1 ? text.replace(/^\uFEFF/, "") : text };
}
