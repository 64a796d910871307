/** Source text as it was saved, and positions in it. Offsets count UTF-16 units, as editors do. */
import { lastAtOrBefore } from "./search";

export const BYTE_ORDER_MARK = "\uFEFF";

export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** A place as people count it: from 1, with columns in characters. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export class SourceFile {
  #lineStarts: number[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  /** The line, counted from 1, that holds `offset`. */
  lineAt(offset: number): number {
    return Math.max(lastAtOrBefore(this.#starts(), offset), 0) + 1;
  }

  /** A line without its ending, and without the byte order mark. */
  line(number: number): Span {
    const starts = this.#starts();
    const start = starts[number - 1] ?? this.text.length;
    let end = starts[number] ?? this.text.length;
    if (end > start && this.text[end - 1] === "\n") end--;
    if (end > start && this.text[end - 1] === "\r") end--;
    return { file: this, start, end };
  }

  /** How many blanks open the line that holds `offset`, up to a depth that nobody indents to. */
  indentationAt(offset: number): number {
    const { start } = this.line(this.lineAt(offset));
    return this.text.slice(start, start + 200).search(/[^ \t]|$/);
  }

  #starts(): number[] {
    if (this.#lineStarts) return this.#lineStarts;
    const starts = [this.text.startsWith(BYTE_ORDER_MARK) ? 1 : 0];
    for (const { index } of this.text.matchAll(/\n|\r(?!\n)/g)) starts.push(index + 1);
    this.#lineStarts = starts;
    return starts;
  }
}

/** All lines are taken to end as the first does. */
export function lineEndingOf({ text }: SourceFile): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

export function textOf(span: Span): string {
  return span.file.text.slice(span.start, span.end);
}

/** The text of a span on one line, the same however the file was indented or saved. */
export function oneLineTextOf(span: Span): string {
  return textOf(span)
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .join(" ");
}

export function locate({ file, start }: Span): Location {
  const line = file.lineAt(start);
  const before = file.text.slice(file.line(line).start, start);
  const surrogatePairs = before.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0;
  return { file: file.path, line, column: before.length - surrogatePairs + 1 };
}
