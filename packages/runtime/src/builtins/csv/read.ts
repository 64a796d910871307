/** CSV as a List of Maps. An unquoted cell that spells a number becomes one. */
import { raise } from "../../errors";
import { preview } from "../../values/display";
import { checkListLength, MAX_LIST_LENGTH } from "../../values/limits";
import { numberFromText } from "../../values/number-text";
import { RecordMaker } from "../../values/records";
import type { List, Value } from "../../values/value";
import { CsvReader, refuseCsv, textOf } from "./cells";
import { findTable } from "./header";
import type { CsvOptions } from "./options";

export function fromCsv(text: string, options: CsvOptions): List {
  const { start, delimiter } = findTable(text, options);
  const reader = new CsvReader(text, start, delimiter);
  const keys = reader.next()?.cells.map(textOf) ?? [];
  // Spreadsheets write semicolons where the decimal mark is a comma.
  const decimal = options.decimal ?? (delimiter === ";" && options.delimiter === undefined ? undefined : ".");
  const records = new RecordMaker();
  const rows: Value[] = [];
  let missing = 0;
  for (let line = reader.next(); line; line = reader.next()) {
    const { cells, start } = line;
    missing += Math.max(keys.length - cells.length, 0);
    if (missing > MAX_LIST_LENGTH) raise("range", "the lines of a CSV may lack at most 10,000,000 cells in all");
    const values = keys.map((_, column) => {
      const cell = cells[column] ?? "";
      if (options.raw || typeof cell !== "string") return textOf(cell);
      if (decimal === undefined && /[.,]/.test(cell) && COMMA_NUMBER.test(cell))
        refuseCsv(text, start, doubtAbout(cell));
      return numberIn(cell, decimal) ?? cell;
    });
    checkListLength(rows.push(records.make(keys, values)));
  }
  return rows;
}

/** Such as `12,5`, `1.234` or `1 234,5`. */
const COMMA_NUMBER = /^[+-]?(?:[1-9]\d{0,2}(?:[.\s]\d{3}){1,9}|\d+)(?:,\d+)?(?:e[+-]?\d+)?$/i;

function doubtAbout(cell: string): string {
  const fix =
    'if a comma marks the decimals, pass the option map("decimal", ","); if a point does, map("decimal", ".")';
  return `'${preview(cell)}' can be read in two ways; ${fix}`;
}

function numberIn(cell: string, decimal: CsvOptions["decimal"]): Value | undefined {
  // A leading zero marks a code, such as a postcode, that must keep its digits.
  if (/^[+-]?0\d/.test(cell)) return undefined;
  if (decimal !== ",") return numberFromText(cell);
  return COMMA_NUMBER.test(cell) ? numberFromText(cell.replace(/[.\s]/g, "").replace(",", ".")) : undefined;
}
