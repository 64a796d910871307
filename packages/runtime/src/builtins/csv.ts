/** Tables as CSV and back. Quotes are what tell the String "7" from the Int 7. */
import { display } from "../values/display";
import { toJson } from "../values/json";
import { checkListLength } from "../values/limits";
import { SomaMap } from "../values/map";
import { numberFromText } from "../values/number-text";
import { RecordMaker } from "../values/records";
import { TextBuilder } from "../values/text";
import { isList, type List, type Value } from "../values/value";
import { type Argument, asList, asOptions, refuse } from "./arguments";
import { type Cell, CsvReader } from "./csv-reader";
import { asRow } from "./rows";

export interface CsvOptions {
  readonly raw: boolean;
  readonly delimiter: string;
}

export function asCsvOptions(builtin: string, value: Argument): CsvOptions {
  const options = asOptions(builtin, value, ["raw", "delimiter"]);
  const raw = options.get("raw") ?? false;
  const delimiter = options.get("delimiter") ?? ",";
  if (typeof raw !== "boolean") refuse(builtin, "the option raw to be a Bool", raw);
  if (typeof delimiter !== "string" || !/^[^"\r\n]$/u.test(delimiter)) {
    refuse(builtin, "the delimiter to be one character, and no quote or line break", delimiter);
  }
  return { raw, delimiter };
}

export function fromCsv(text: string, { raw, delimiter }: CsvOptions): List {
  const [header = [], ...lines] = new CsvReader(text, delimiter).lines();
  checkListLength(lines.length);
  const keys = header.map(textOf);
  const read = raw ? textOf : typedValue;
  const records = new RecordMaker();
  return lines.map((cells) => {
    const values = keys.map((_, i) => read(cells[i] ?? ""));
    return records.make(keys, values);
  });
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.quoted;
}

/** A leading zero marks a code, such as a postcode, that must keep its digits. */
function typedValue(cell: Cell): Value {
  return typeof cell !== "string" || /^[+-]?0\d/.test(cell) ? textOf(cell) : (numberFromText(cell) ?? cell);
}

export function toCsv(builtin: string, value: Argument): string {
  const rows = asList(builtin, value).map((row) => asRow(builtin, row));
  const keys = rows[0]?.keys();
  if (!keys) return "";
  const text = new TextBuilder();
  writeLine(keys.map(quotedIfNeeded), text);
  for (const row of rows) {
    const cells = keys.map((key) => cellText(row.get(key) ?? null));
    writeLine(cells, text);
  }
  return text.text();
}

function writeLine(cells: readonly string[], text: TextBuilder): void {
  // A lone empty cell is quoted, or it would be read as a blank line and its row lost.
  if (cells.length === 1 && cells[0] === "") text.add('""');
  cells.forEach((cell, i) => {
    text.add(i === 0 ? cell : `,${cell}`);
  });
  text.add("\n");
}

function cellText(value: Value): string {
  if (value === null) return "";
  if (typeof value === "string" && numberFromText(value) !== undefined) return `"${value}"`;
  return quotedIfNeeded(isList(value) || value instanceof SomaMap ? toJson(value) : display(value));
}

function quotedIfNeeded(text: string): string {
  return /[",\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
