/**
 * Cuts CSV into cells, and says which were quoted: that decides a cell's type. CSV libraries either
 * drop this fact or build an object for every cell to tell it, which is many times slower.
 */
import { raise } from "../errors";

export type Cell = string | { readonly quoted: string };

export class CsvReader {
  private at: number;
  /** A delimiter, a line break or the end of the text. */
  private readonly cellEnd: RegExp;

  constructor(
    private readonly text: string,
    private readonly delimiter: string,
  ) {
    this.at = text.startsWith("\ufeff") ? 1 : 0;
    this.cellEnd = new RegExp(`[\\u{${delimiter.codePointAt(0)?.toString(16)}}\\r\\n]|$`, "gu");
  }

  /** Blank lines are left out, which also disposes of the second half of a CRLF. */
  lines(): Cell[][] {
    const lines: Cell[][] = [];
    while (this.at < this.text.length) {
      const cells = [this.cell()];
      while (this.text.startsWith(this.delimiter, this.at)) {
        this.at += this.delimiter.length;
        cells.push(this.cell());
      }
      this.at++;
      if (cells.length > 1 || cells[0] !== "") lines.push(cells);
    }
    return lines;
  }

  /** A quote that does not enclose the whole cell, as in `5" nail` or `"Big" Al`, is ordinary text. */
  private cell(): Cell {
    const start = this.at;
    const opening = this.skipBlanks();
    if (this.text[opening] !== '"') return this.restOfCell().trim();
    const closing = this.closingQuote(opening);
    this.at = closing + 1;
    if (this.restOfCell().trim() !== "") return this.text.slice(start, this.at).trim();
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

  private restOfCell(): string {
    const start = this.at;
    this.cellEnd.lastIndex = start;
    this.at = (this.cellEnd.exec(this.text) as RegExpExecArray).index;
    return this.text.slice(start, this.at);
  }
}
