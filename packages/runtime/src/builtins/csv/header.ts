/** Finds where a table starts and what separates its cells. */
import { lineAt } from "../../values/text";
import { CsvReader, type Line, refuseCsv } from "./cells";
import type { CsvOptions } from "./options";

export interface Table {
  readonly start: number;
  readonly delimiter: string;
}

const DELIMITERS = [",", ";", "\t"];

export function findTable(text: string, { delimiter, skip }: CsvOptions): Table {
  // Excel reads a first line such as `sep=;` as the delimiter.
  const [opening = "", declared] = /^\ufeff?(?:sep=([^"\r\n])(?=[\r\n]))?/u.exec(text) ?? [];
  const start = skip ? afterLines(text, skip) : opening.length;
  const found = delimiter ?? declared ?? delimiterOfHeader(text, start);
  if (skip === undefined) {
    // A title need not hold the delimiter of the table below it.
    for (const candidate of found === undefined ? DELIMITERS : [found]) refuseTitle(text, start, candidate);
  }
  return { start, delimiter: found ?? "," };
}

function afterLines(text: string, count: number): number {
  const lineBreak = /\r\n?|\n/g;
  for (let passed = 0; passed < count; passed++) if (!lineBreak.test(text)) return text.length;
  return lineBreak.lastIndex;
}

function delimiterOfHeader(text: string, start: number): string | undefined {
  const header = start + Math.max(text.slice(start).search(/^[ \t]*\S/m), 0);
  const line = /^(?:"[^"]*"|[^"\r\n]+)*/.exec(text.slice(header))?.[0] ?? "";
  // Tabs around commas only line the columns up.
  const names = line.replace(/"[^"]*"/g, "name").split(",");
  const bare = names.map((name, index) => (index === 0 ? name.trimEnd() : name.trim())).join(",");
  const [first, second] = DELIMITERS.filter((delimiter) => bare.includes(delimiter));
  if (second === undefined) return first;
  if (DELIMITERS.every((delimiter) => bare.split(delimiter).length <= names.length)) return ",";
  const both = `${JSON.stringify(first)} and ${JSON.stringify(second)}`;
  const fix = `say which separates the cells, as in the option map("delimiter", ${JSON.stringify(second)})`;
  return refuseCsv(text, header, `the header has both ${both}; ${fix}`);
}

const LINES_COMPARED = 10;

/** A first line that names at most half of what two later lines fill is most likely a title. */
function refuseTitle(text: string, start: number, delimiter: string): void {
  const reader = new CsvReader(text, start, delimiter);
  const [first, ...rest] = Array.from({ length: LINES_COMPARED }, () => reader.next() ?? []).flat();
  // Tables with row labels leave the first name blank.
  if (!first || first.cells[0] === "") return;
  const [header, another] = rest.filter((line) => filledIn(line) >= Math.max(2 * filledIn(first), 2));
  if (!header || !another) return;
  const above = lineAt(text, header.start) - 1;
  const problem = `it names ${filledIn(first)} of the ${filledIn(header)} columns of line ${above + 1}`;
  const fix = `if that line is the header, pass the option map("skip", ${above}); if this one is, map("skip", ${lineAt(text, first.start) - 1})`;
  refuseCsv(text, first.start, `${problem}; ${fix}`);
}

function filledIn({ cells }: Line): number {
  return cells.filter((cell) => cell !== "").length;
}
