/**
 * The line diff under every trigger and every `delta_sha`. It is part of the ledger's format: a change to what it
 * returns, or to the pinned version of the diff library, would make stored rows look tampered with.
 *
 * Lines are latin1 strings, one character a byte, and keep their endings.
 */
import { type ArrayChange, diffArrays } from "diff";

/** Myers's algorithm is quadratic in the number of edits. Past this many, a file is replaced as a whole. */
const MAX_EDITS = 2000;
const FEW_EDITS = 64;
export const CONTEXT_LINES = 3;

/** A run of removed lines and the run that takes its place. */
export interface Edit {
  /** How many lines come before it, in the old file and in the new. */
  readonly beforeStart: number;
  readonly afterStart: number;
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** The old file's lines on either side of it, up to three. */
  readonly lead: readonly string[];
  readonly trail: readonly string[];
}

/** It holds only the lines in and around its edits, so the rest of both files is garbage at once. */
export interface LineDiff {
  readonly edits: readonly Edit[];
  /** Whether the one edit is a whole replacement that stands in for too many. */
  readonly replaced: boolean;
}

/** A run of lines that are added, removed or neither. */
type Part = Pick<ArrayChange<string>, "added" | "removed" | "count">;

export function diffLines(oldBytes: Buffer, newBytes: Buffer): LineDiff {
  const oldText = oldBytes.toString("latin1");
  const newText = newBytes.toString("latin1");
  // Most edits are a small part of their file, and only that part is split into lines.
  const head = sharedHead(oldText, newText);
  const tail = sharedTail(oldText, newText, head);
  const oldLines = splitLines(oldText.slice(head, oldText.length - tail));
  const newLines = splitLines(newText.slice(head, newText.length - tail));
  const parts = align(oldLines, newLines);
  if (!parts) {
    const [removed, added] = head + tail === 0 ? [oldLines, newLines] : [splitLines(oldText), splitLines(newText)];
    return { edits: [{ beforeStart: 0, afterStart: 0, removed, added, lead: [], trail: [] }], replaced: true };
  }
  const lead = lastLines(oldText, head);
  const old = lead.concat(oldLines, splitLines(oldText.slice(oldText.length - tail), CONTEXT_LINES));
  return { edits: editsOf(parts, old, newLines, lead.length, countLines(oldText, head)), replaced: false };
}

export function splitLines(text: string, most = Number.POSITIVE_INFINITY): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length && lines.length < most; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function withoutEnding(line: string): string {
  return line.endsWith("\n") ? line.slice(0, line.endsWith("\r\n") ? -2 : -1) : line;
}

export function tally(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Undefined past the limit on edits. */
function align(before: string[], after: string[]): Part[] | undefined {
  const leastEdits = Math.abs(before.length - after.length);
  if (leastEdits > MAX_EDITS) return undefined;
  if (before.length === 0 || after.length === 0) {
    return [{ added: after.length > 0, removed: before.length > 0, count: leastEdits }];
  }
  // A comparator turns off the library's pass that hashes every line, which pays only when there are many edits.
  const few = leastEdits <= FEW_EDITS && diffArrays(before, after, { maxEditLength: FEW_EDITS, comparator: isSame });
  return few || diffArrays(before, after, { maxEditLength: MAX_EDITS });
}

function isSame(a: string, b: string): boolean {
  return a === b;
}

/** `old` has `margin` lines of context in front, and both files have `skipped` lines before the first part. */
function editsOf(parts: Part[], old: string[], current: string[], margin: number, skipped: number): Edit[] {
  const edits: Edit[] = [];
  let [oldStart, oldEnd, newStart, newEnd] = [margin, margin, 0, 0];
  for (const { added, removed, count } of [...parts, { added: false, removed: false, count: 0 }]) {
    if (!added && !removed && (oldEnd > oldStart || newEnd > newStart)) {
      edits.push({
        beforeStart: skipped + oldStart - margin,
        afterStart: skipped + newStart,
        removed: old.slice(oldStart, oldEnd),
        added: current.slice(newStart, newEnd),
        lead: old.slice(Math.max(0, oldStart - CONTEXT_LINES), oldStart),
        trail: old.slice(oldEnd, oldEnd + CONTEXT_LINES),
      });
    }
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (!added && !removed) [oldStart, newStart] = [oldEnd, newEnd];
  }
  return edits;
}

/** The length of the whole lines that both texts begin with. */
function sharedHead(a: string, b: string): number {
  const shared = longestRun(Math.min(a.length, b.length), (from, to) => a.slice(from, to) === b.slice(from, to));
  return shared === 0 ? 0 : a.lastIndexOf("\n", shared - 1) + 1;
}

/** The length of the whole lines that both texts end with, not counting their first `head` characters. */
function sharedTail(a: string, b: string, head: number): number {
  const fromEnd = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const limit = Math.min(a.length, b.length) - head;
  const shared = longestRun(limit, (from, to) => fromEnd(a, from, to) === fromEnd(b, from, to));
  const beginsLine = (text: string): boolean => text.length === shared || text[text.length - shared - 1] === "\n";
  if (beginsLine(a) && beginsLine(b)) return shared;
  const lineEnd = a.indexOf("\n", a.length - shared);
  return lineEnd < 0 ? 0 : a.length - lineEnd - 1;
}

/** Bisects for the longest equal run: comparing slices is far faster than comparing characters. */
function longestRun(limit: number, isEqual: (from: number, to: number) => boolean): number {
  let [known, most] = [0, limit];
  while (known < most) {
    const middle = Math.ceil((known + most) / 2);
    if (isEqual(known, middle)) known = middle;
    else most = middle - 1;
  }
  return known;
}

function lastLines(text: string, end: number): string[] {
  let start = end;
  for (let line = 0; line < CONTEXT_LINES && start > 0; line++) {
    start = start < 2 ? 0 : text.lastIndexOf("\n", start - 2) + 1;
  }
  return splitLines(text.slice(start, end));
}

function countLines(text: string, end: number): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
