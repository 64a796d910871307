/**
 * Cuts CSV into cells, and says which were quoted: that decides a cell's type. CSV libraries either
 * drop this fact or build an object for every cell to tell it, which is many times slower.
 */
import { raise } from "../../errors";
import { checkListLength } from "../../values/limits";
import { lineAt } from "../../values/text";

export type Cell = string | { readonly quoted: string };

export interface Line {
  /** Its position in the text. */
  readonly start: number;
  readonly cells: readonly Cell[];
}

export function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.quoted;
}

export function refuseCsv(text: string, position: number, problem: string): never {
  return raise("type", `CSV line ${lineAt(text, position)}: ${problem}`);
}

export class CsvReader {
  /** A delimiter, a line break or the end of the text. */
  private readonly cellEnd: RegExp;

  constructor(
    private readonly text: string,
    private at: number,
    private readonly delimiter: string,
  ) {
    this.cellEnd = new RegExp(`[\\u{${delimiter.codePointAt(0)?.toString(16)}}\\r\\n]|$`, "gu");
  }

  /** Blank lines are left out, which also disposes of the second half of a CRLF. */
  next(): Line | undefined {
    while (this.at < this.text.length) {
      const start = this.at;
      const cells = [this.cell()];
      while (this.text.startsWith(this.delimiter, this.at)) {
        this.at += this.delimiter.length;
        checkListLength(cells.push(this.cell()));
      }
      this.at++;
      if (cells.length > 1 || cells[0] !== "") return { start, cells };
    }
    return undefined;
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
    return quote >= 0 ? quote : refuseCsv(this.text, opening, 'a quote is never closed; inside quotes, write it as ""');
  }

  private restOfCell(): string {
    const start = this.at;
    this.cellEnd.lastIndex = start;
    this.at = (this.cellEnd.exec(this.text) as RegExpExecArray).index;
    return this.text.slice(start, this.at);
  }
}
