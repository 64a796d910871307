/** Pieces that several reports share. Whatever comes from a change or a file passes through `printable`. */
import { printable } from "../text";
import type { Match } from "../triggers/match";

/** How a terminal marks text. The command line passes its colours; the default leaves text as it is. */
export interface Palette {
  good(text: string): string;
  bad(text: string): string;
  faint(text: string): string;
}

export const PLAIN: Palette = { good: String, bad: String, faint: String };

/** People read the first few matches. JSON and SARIF carry the rest too. */
const SHOWN_MATCHES = 20;

const SIGNS: Record<Match["kind"], string> = { added: "+ ", code: "+ ", removed: "- ", structure: "", file: "" };

export function describeMatch({ path, line, kind, text }: Match): string {
  return printable(`${path}${line === null ? "" : `:${line}`}: ${SIGNS[kind]}${text.trim()}`);
}

export function matchLines(matches: readonly Match[], format: (line: string) => string = String): string[] {
  const shown = matches.slice(0, SHOWN_MATCHES).map((match) => format(describeMatch(match)));
  return matches.length > shown.length ? [...shown, `and ${matches.length - shown.length} more`] : shown;
}

/** Indented, with a bullet: a CI runner obeys a line that begins with `::`, even after spaces, and so may a path. */
export function indentedMatches(matches: readonly Match[], indent: string): string[] {
  return matchLines(matches).map((line) => `${indent}| ${line}`);
}

export function table(rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function page(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** JSON that is also safe in a terminal or a CI log. It parses to the same value. */
export function formatJson(value: unknown): string {
  return page(JSON.stringify(value, null, 2).split("\n").map(printable));
}
