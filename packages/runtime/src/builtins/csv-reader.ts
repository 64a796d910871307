/**
 * Cuts CSV into cells, and says which were quoted: that decides a cell's type. CSV libraries either
 * drop this fact or build an object for every cell to tell it, which is many times slower.
 */
import { raise } from "../errors";

export type Cell = string | { readonly quoted: string };

export class CsvReader {
  private at: number;
  /** The text up to the next delimiter or line break. */
  private readonly bare: RegExp;
  private readonly lineBreak = /\r\n?|\n/y;

  constructor(
    private readonly text: string,
    private readonly delimiter: string,
  ) {
    this.at = text.startsWith("\ufeff") ? 1 : 0;
    this.bare = new RegExp(`[^\\u{${delimiter.codePointAt(0)?.toString(16)}}\\r\\n]*`, "uy");
  }

  /** Blank lines are left out. */
  lines(): Cell[][] {
    const lines: Cell[][] = [];
    while (this.at < this.text.length) {
      const cells = [this.cell()];
      while (this.text.startsWith(this.delimiter, this.at)) {
        this.at += this.delimiter.length;
        cells.push(this.cell());
      }
      this.take(this.lineBreak);
      if (cells.length > 1 || cells[0] !== "") lines.push(cells);
    }
    return lines;
  }

  /** A quote that does not enclose the whole cell, as in `5" nail` or `"Big" Al`, is ordinary text. */
  private cell(): Cell {
    const start = this.at;
    const opening = this.skipBlanks();
    if (this.text[opening] !== '"') return this.take(this.bare).trim();
    const closing = this.closingQuote(opening);
    this.at = closing + 1;
    if (this.take(this.bare).trim() !== "") return this.text.slice(start, this.at).trim();
    return { quoted: this.text.slice(opening + 1, closing).replaceAll('""', '"') };
  }

  private skipBlanks(): number {
    const { text, delimiter } = this;
    while ((text[this.at] === " " || text[this.at] === "\t") && text[this.at] !== delimiter) this.at++;
    return this.at;
  }

  private closingQuote(opening: number): number {
    let quote = this.text.indexOf('"', opening + 1);
    while (quote >= 0 && this.text[quote + 1] === '"') quote = this.text.indexOf('"', quote + 2);
    if (quote >= 0) return quote;
    const line = this.text.slice(0, opening).split(/\r\n?|\n/).length;
    return raise("type", `not valid CSV: the quote that opens on line ${line} is never closed`);
  }

  private take(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    if (pattern.test(this.text)) this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }
}
