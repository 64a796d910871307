/** A diagnostic as people read it: what is wrong, the line with carets under it, and the fix. */
import { locate, type Span } from "../source/source-file";
import { columnsOf } from "../source/width";
import type { Diagnostic } from "./reporter";

/** How to colour text. `picocolors` is one. */
export type Colours = Readonly<Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", (text: string) => string>>;

const asIs = (text: string): string => text;

export const NO_COLOURS: Colours = { bold: asIs, dim: asIs, red: asIs, green: asIs, yellow: asIs, cyan: asIs };

/** A longer line is cut to this many characters on each side of the place in question. */
const CONTEXT_LENGTH = 100;

export function renderDiagnostic(diagnostic: Diagnostic, colours: Colours = NO_COLOURS): string {
  const { code, severity, message, fix, span, related } = diagnostic;
  const accent = severity === "error" ? colours.red : colours.yellow;
  return [
    `${colours.bold(accent(`${severity}[${code}]`))}: ${colours.bold(printable(message))}`,
    renderCodeFrame(span, accent, colours),
    ...related.flatMap((note) => [
      `  note: ${printable(note.message)}`,
      renderCodeFrame(note.span, colours.cyan, colours),
    ]),
    `  ${colours.green("fix")}: ${printable(fix)}`,
  ].join("\n");
}

/** `file:line:column`, then the span's first line with carets under the span. */
function renderCodeFrame(span: Span, accent: (text: string) => string, colours: Colours): string {
  const { file, line, column } = locate(span);
  const place = `  --> ${printable(file)}:${line}:${column}`;
  if (span.file.text === "") return place;
  const [before, marked, after] = piecesOfLine(span, line);
  const gutter = (label: string): string => colours.dim(`${label.padStart(Math.max(4, `${line}`.length + 1))} |`);
  const carets = "^".repeat(Math.max(1, columnsOf(marked)));
  return [
    place,
    `${gutter(`${line}`)} ${before}${marked}${after}`.trimEnd(),
    `${gutter("")} ${" ".repeat(columnsOf(before))}${accent(carets)}`,
  ].join("\n");
}

function piecesOfLine(span: Span, number: number): [before: string, marked: string, after: string] {
  const line = span.file.line(number);
  const start = Math.min(Math.max(span.start, line.start), line.end);
  const end = Math.max(start, Math.min(span.end, line.end, start + CONTEXT_LENGTH));
  const from = Math.max(line.start, start - CONTEXT_LENGTH);
  const to = Math.min(line.end, end + CONTEXT_LENGTH);
  const piece = (a: number, b: number): string => printable(span.file.text.slice(a, b).replaceAll("\t", "    "));
  return [
    (from > line.start ? "…" : "") + piece(from, start),
    piece(start, end),
    piece(end, to) + (to < line.end ? "…" : ""),
  ];
}

/** Users' text with nothing in it that a terminal would obey: no control codes, no changes of direction. */
export function printable(text: string): string {
  return text.toWellFormed().replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\uFFFD";
  });
}
