/**
 * The line diff under every trigger and every `delta_sha`. It is part of the ledger's format: a change to what it
 * returns, or to the pinned version of the diff library, would make stored rows look tampered with.
 *
 * Lines are latin1 strings, one character a byte, and keep their endings.
 */
import { diffArrays } from "diff";

/** Myers's algorithm is quadratic in the number of edits. Past this many, a file is replaced as a whole. */
const MAX_EDITS = 2000;
const FEW_EDITS = 64;
export const CONTEXT_LINES = 3;

/** A run of removed lines and the run that takes its place. Starts index `LineDiff.before` and `after`. */
export interface Edit {
  readonly beforeStart: number;
  readonly removed: number;
  readonly afterStart: number;
  readonly added: number;
}

export interface LineDiff {
  /** How many lines the two sides share before `before` and `after` begin. */
  readonly offset: number;
  /** The part of each side that holds every edit and its context. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly edits: readonly Edit[];
  /** Whether the one edit is a whole replacement that stands in for too many. */
  readonly replaced: boolean;
}

export function diffLines(oldBytes: Buffer, newBytes: Buffer): LineDiff {
  const [oldText, newText] = [oldBytes.toString("latin1"), newBytes.toString("latin1")];
  // Most edits are a small part of their file. Splitting only that part into lines is most of a census's speed.
  const head = sharedHead(oldText, newText);
  const tail = sharedTail(oldText, newText, head);
  const oldLines = splitLines(oldText.slice(head, oldText.length - tail));
  const newLines = splitLines(newText.slice(head, newText.length - tail));
  const lead = lastLines(oldText, head);
  const edits = findEdits(oldLines, newLines, lead.length);
  if (!edits) return replaceAll(splitLines(oldText), splitLines(newText));
  const trail = splitLines(oldText.slice(oldText.length - tail), CONTEXT_LINES);
  return {
    offset: countLines(oldText, head) - lead.length,
    before: lead.concat(oldLines, trail),
    after: lead.concat(newLines, trail),
    edits,
    replaced: false,
  };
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

function findEdits(before: string[], after: string[], start: number): Edit[] | undefined {
  // A comparator turns off the library's pass that hashes every line, which pays only when there are many edits.
  const parts =
    diffArrays(before, after, { maxEditLength: FEW_EDITS, comparator: (a, b) => a === b }) ??
    diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let edit = { beforeStart: start, removed: 0, afterStart: start, added: 0 };
  for (const { added, removed, count } of [...parts, { added: false, removed: false, count: 0 }]) {
    if (added) edit.added += count;
    else if (removed) edit.removed += count;
    else {
      if (edit.added + edit.removed > 0) edits.push(edit);
      const [beforeStart, afterStart] = [edit.beforeStart + edit.removed + count, edit.afterStart + edit.added + count];
      edit = { beforeStart, removed: 0, afterStart, added: 0 };
    }
  }
  return edits;
}

function replaceAll(before: string[], after: string[]): LineDiff {
  const edit = { beforeStart: 0, removed: before.length, afterStart: 0, added: after.length };
  return { offset: 0, before, after, edits: [edit], replaced: true };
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
