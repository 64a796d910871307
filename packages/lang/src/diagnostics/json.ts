/** A diagnostic as plain data, for tools. */
import { type Location, locate, type Span } from "../source/source-file";
import type { Diagnostic } from "./reporter";

export interface Range extends Location {
  /** Just past the last character. */
  readonly endLine: number;
  readonly endColumn: number;
}

export interface DiagnosticJson extends Pick<Diagnostic, "code" | "severity" | "message" | "fix"> {
  readonly location: Range;
  readonly related: readonly { readonly message: string; readonly location: Range }[];
}

export function diagnosticToJson({ code, severity, message, fix, span, related }: Diagnostic): DiagnosticJson {
  const notes = related.map((note) => ({ message: note.message, location: rangeOf(note.span) }));
  return { code, severity, message, fix, location: rangeOf(span), related: notes };
}

function rangeOf(span: Span): Range {
  const end = locate({ ...span, start: span.end });
  return { ...locate(span), endLine: end.line, endColumn: end.column };
}
