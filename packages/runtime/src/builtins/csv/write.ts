/** A table as CSV. Quotes are what tell the String "7" from the Int 7. */
import { display } from "../../values/display";
import { toJson } from "../../values/json";
import { SomaMap } from "../../values/map";
import { numberFromText } from "../../values/number-text";
import { TextBuilder } from "../../values/text";
import { isList, type Value } from "../../values/value";
import { type Argument, asList } from "../arguments";
import { asRow } from "../rows";

export function toCsv(builtin: string, value: Argument): string {
  const rows = asList(builtin, value).map((row) => asRow(builtin, row));
  const keys = rows[0]?.keys();
  if (!keys) return "";
  const text = new TextBuilder();
  writeLine(keys.map(nameText), text);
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

/** Bare, a `;` or tab would be taken for the delimiter, and a header with blank names for a title. */
function nameText(name: string): string {
  return /[;\t]|^sep=|^$/.test(name) ? quoted(name) : quotedIfNeeded(name);
}

function cellText(value: Value): string {
  if (value === null) return "";
  if (typeof value === "string" && numberFromText(value) !== undefined) return quoted(value);
  return quotedIfNeeded(isList(value) || value instanceof SomaMap ? toJson(value) : display(value));
}

function quotedIfNeeded(text: string): string {
  return /[",\r\n]|^\s|\s$/.test(text) ? quoted(text) : text;
}

function quoted(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}
