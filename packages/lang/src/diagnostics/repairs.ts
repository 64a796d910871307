/** The fixes that a tool can make by itself. A mistake has one only where there is no choice to make. */
import { lineEndingOf, type Span, textOf } from "../source/source-file";
import type { DiagnosticCode } from "./catalog";
import { plainFormOf } from "./look-alikes";

export interface Repair {
  readonly title: string;
  /** Each puts `text` in the place of its span. They do not overlap. */
  readonly edits: readonly { readonly span: Span; readonly text: string }[];
}

const SOMA_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["and", "&&"],
  ["or", "||"],
  ["True", "true"],
  ["False", "false"],
  ["elif", "else if"],
  ["const", "let"],
  ["var", "let"],
  ["of", "in"],
  ["===", "=="],
  ["!==", "!="],
  ["=", "=="],
]);

const REPAIRS: Readonly<Partial<Record<DiagnosticCode, (span: Span) => Repair | undefined>>> = {
  semicolon: (span) => (isLastOnLine(span) ? removal(span) : undefined),
  "comma-between-arms": removal,
  "typed-let": removal,
  "handler-return-type": (span) => removal(withBlanksBefore(span)),
  "null-literal": (span) => replacement(span, "()"),
  "arrow-in-arm": (span) => replacement(span, "->"),
  "foreign-comment": (span) => replacement(span, "//"),
  "initial-without-colon": (span) => replacement(withBlanksBefore(span), ":"),
  "foreign-keyword": respelling,
  "foreign-operator": respelling,
  "foreign-string": requoting,
  "look-alike-character": (span) => replacement(span, plainFormOf(textOf(span)) ?? ""),
  "untyped-parameter": (span) => insertion(span, ": Any"),
  "require-without-else": (span) => (isLastOnLine(span) ? insertion(span, " else refused") : undefined),
  "lower-case-variant": (span) =>
    /^[a-z]/.test(textOf(span))
      ? replacement(
          span,
          textOf(span).replace(/^./, (first) => first.toUpperCase()),
        )
      : undefined,
};

export function repairFor(code: DiagnosticCode, span: Span): Repair | undefined {
  return REPAIRS[code]?.(span);
}

/** The span may hold more than the word: quotes, or the cell before a handler. */
export function spellingRepair(span: Span, word: string, right: string): Repair | undefined {
  const index = textOf(span).lastIndexOf(word);
  const start = span.start + index;
  return index < 0 ? undefined : replacement({ ...span, start, end: start + word.length }, right);
}

export function insertion(after: Span, text: string, title = `Add \`${text.trim()}\``): Repair {
  return { title, edits: [{ span: { ...after, start: after.end }, text }] };
}

/** What parts a new item from its neighbour: a line of the same indentation, if the neighbour has its own. */
export function breakBefore({ file, start }: Span): string {
  const lineStart = file.line(file.lineAt(start)).start;
  const startsLine = file.indentationAt(start) === start - lineStart;
  return startsLine ? lineEndingOf(file) + file.text.slice(lineStart, start) : " ";
}

/** With the `//` comment that follows it on its line, if the next item goes on a new one. */
export function withRemark(span: Span): Span {
  const rest = { ...span, start: span.end, end: span.file.line(span.file.lineAt(span.end)).end };
  return breakBefore(span) !== " " && /^[ \t]*\/\//.test(textOf(rest)) ? { ...span, end: rest.end } : span;
}

function replacement(span: Span, text: string): Repair {
  return { title: `Change to \`${text}\``, edits: [{ span, text }] };
}

function removal(span: Span): Repair {
  return { title: `Remove \`${textOf(span).trim()}\``, edits: [{ span, text: "" }] };
}

function respelling(span: Span): Repair | undefined {
  const right = SOMA_SPELLINGS.get(textOf(span));
  return right === undefined ? undefined : replacement(span, right);
}

/** Text with a quote, a backslash or a brace would mean something else between double quotes. */
function requoting(span: Span): Repair | undefined {
  const written = textOf(span);
  if (written === "f") return removal(span);
  const text = written.slice(1, -1);
  return /["\\{]/.test(text) ? undefined : replacement(span, `"${text}"`);
}

function isLastOnLine({ file, end }: Span): boolean {
  return /^[ \t]*([\r\n}]|\/\/|$)/.test(file.text.slice(end, end + 200));
}

function withBlanksBefore(span: Span): Span {
  let { start } = span;
  while (span.file.text[start - 1] === " ") start--;
  return { ...span, start };
}
