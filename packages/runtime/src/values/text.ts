/** Strings by code point. JavaScript counts UTF-16 units, and a character beyond U+FFFF takes two. */
import { checkListLength, checkTextLength, MAX_TEXT_LENGTH } from "./limits";
import { TextCache } from "./text-cache";

const SURROGATE = /[\ud800-\udfff]/;

/** Up to this length, a loop is quicker than a regex or a cache. */
const TINY = 16;

function isSecondOfPair(unit: number): boolean {
  return (unit & 0xfc00) === 0xdc00;
}

/** Whether positions in UTF-16 differ from positions in code points. */
export function hasPairs(text: string): boolean {
  if (text.length > TINY) return SURROGATE.test(text);
  for (let i = 1; i < text.length; i++) if (isSecondOfPair(text.charCodeAt(i))) return true;
  return false;
}

export function countCodePoints(text: string): number {
  if (!hasPairs(text)) return text.length;
  let count = 0;
  for (let i = 0; i < text.length; i++) if (!isSecondOfPair(text.charCodeAt(i))) count++;
  return count;
}

/** The first `count` code points. */
export function leadingText(text: string, count: number): string {
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++)
    end += isSecondOfPair(text.charCodeAt(end + 1)) ? 2 : 1;
  return text.slice(0, end);
}

/** The number, from 1, of the line that holds this UTF-16 position. */
export function lineAt(text: string, position: number): number {
  const lineBreak = /\r\n?|\n/g;
  let line = 1;
  while (lineBreak.test(text) && lineBreak.lastIndex <= position) line++;
  return line;
}

/** What `for` walks in a String: its lines, without the empty ones. */
export function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    if (line !== "\r") checkListLength(lines.push(line.endsWith("\r") ? line.slice(0, -1) : line));
  }
  return lines;
}

/** Where each code point starts, then where the text ends; `null` if each is one unit. */
function offsetsOf(text: string): Uint32Array | null {
  if (!hasPairs(text)) return null;
  const offsets = new Uint32Array(countCodePoints(text) + 1);
  let count = 0;
  for (let i = 0; i < text.length; i++) if (!isSecondOfPair(text.charCodeAt(i))) offsets[count++] = i;
  offsets[count] = text.length;
  return offsets;
}

/** Length and indexing in amortised constant time. */
export class CodePoints {
  private readonly offsets = new TextCache(offsetsOf);

  length(text: string): number {
    const offsets = this.offsetsIn(text);
    return offsets === null ? text.length : offsets.length - 1;
  }

  at(text: string, position: number): string | undefined {
    const offsets = this.offsetsIn(text);
    if (offsets === null) return text[position];
    return position >= 0 && position < offsets.length - 1
      ? text.slice(offsets[position], offsets[position + 1])
      : undefined;
  }

  /** Bounds outside the text move to its nearer end. */
  slice(text: string, from: number, to: number): string {
    const start = Math.max(from, 0);
    if (to <= start) return "";
    const offsets = this.offsetsIn(text);
    return offsets === null ? text.slice(start, to) : text.slice(offsets[start] ?? text.length, offsets[to]);
  }

  private offsetsIn(text: string): Uint32Array | null {
    return text.length > TINY ? this.offsets.get(text) : offsetsOf(text);
  }
}

/** Negative, zero or positive, by code point. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
  }
  return a.length - b.length;
}

/** The text itself, unless it is longer than a String may be. */
export function limitedText(text: string): string {
  if (text.length > MAX_TEXT_LENGTH) checkTextLength(countCodePoints(text));
  return text;
}

const PIECES_PER_CHUNK = 1024;

/** Builds a String from any number of pieces, refusing as soon as it must pass the limit. */
export class TextBuilder {
  private chunks = "";
  private pieces: string[] = [];
  private units = 0;
  /** Counted only once the units pass the limit, below which it cannot matter. */
  private codePoints: number | undefined;

  add(piece: string): void {
    this.units += piece.length;
    if (this.units > MAX_TEXT_LENGTH) this.checkRoomFor(piece);
    if (this.pieces.push(piece) === PIECES_PER_CHUNK) this.text();
  }

  text(): string {
    this.chunks += this.pieces.join("");
    this.pieces = [];
    return this.chunks;
  }

  private checkRoomFor(piece: string): void {
    this.codePoints ??= this.pieces.reduce((sum, held) => sum + countCodePoints(held), countCodePoints(this.chunks));
    const codePoints = this.codePoints + countCodePoints(piece);
    checkTextLength(codePoints);
    this.codePoints = codePoints;
  }
}

export function joinTexts(texts: readonly string[], separator: string): string {
  const gaps = Math.max(texts.length - 1, 0);
  let units = gaps * separator.length;
  for (const text of texts) units += text.length;
  if (units > MAX_TEXT_LENGTH) {
    checkTextLength(units / 2);
    checkTextLength(texts.reduce((sum, text) => sum + countCodePoints(text), gaps * countCodePoints(separator)));
  }
  return texts.join(separator);
}
