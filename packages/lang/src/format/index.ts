/**
 * The formatter. It changes nothing but white space, and like gofmt it leaves to the author where a long line breaks.
 * Its passes: tokens into groups (pieces.ts), line breaks (breaks.ts), then indentation and spaces (print.ts).
 */
import { type Diagnostic, Reporter } from "../diagnostics/reporter";
import type { Files } from "../project/files";
import { readSource, startOf } from "../project/read";
import { BYTE_ORDER_MARK, lineEndingOf, SourceFile } from "../source/source-file";
import type { Module } from "../syntax/declarations";
import { parse } from "../syntax/parse";
import type { Punctuation } from "../syntax/punctuation";
import { placeBreaks } from "./breaks";
import { piecesOf } from "./pieces";
import { print } from "./print";

export type Formatted =
  | { readonly ok: true; readonly text: string; readonly changed: boolean }
  /** The file cannot be read or parsed. */
  | { readonly ok: false; readonly diagnostics: readonly Diagnostic[] };

/** A file keeps its byte order mark, and all its lines end as its first does: in CRLF, or else in LF. */
export function format(path: string, files: Files): Formatted {
  const reporter = new Reporter();
  const file = readSource(path, files, reporter);
  if (!file) reporter.report("file-not-found", startOf(path), { path });
  const punctuation: Punctuation = { lists: new Map(), items: new Set(), operators: new Map() };
  const module = file && parse(file, reporter, punctuation).module;
  if (!module || reporter.errorCount > 0) return { ok: false, diagnostics: reporter.diagnostics };

  const pieces = piecesOf(module, punctuation);
  placeBreaks(pieces);
  const text = savedLike(module.file, print(pieces));
  const changed = text !== module.file.text;
  if (changed) assertSameTree(module, text);
  return { ok: true, text, changed };
}

function savedLike(original: SourceFile, text: string): string {
  const mark = original.text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  return mark + text.replaceAll("\n", lineEndingOf(original));
}

/** A fault in the formatter must never reach anybody's program. */
function assertSameTree(before: Module, text: string): void {
  const reporter = new Reporter();
  const after = parse(new SourceFile(before.file.path, text), reporter).module;
  if (reporter.errorCount === 0 && isSame(before, after)) return;
  throw new Error(`formatting would change the meaning of ${before.file.path}, which is a bug in the formatter`);
}

/** Apart from where things are. */
function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return Object.is(a, b);
  if (a instanceof SourceFile || "start" in a) return true;
  const entries = Object.entries(a);
  return entries.length === Object.keys(b).length && entries.every(([key, part]) => isSame(part, Reflect.get(b, key)));
}
