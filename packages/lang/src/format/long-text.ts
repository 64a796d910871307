/** Strings and comments that run over several lines. */
import { type Span, textOf } from "../source/source-file";
import type { Piece } from "./pieces";

export const INDENT = "    ";

/**
 * A long string whose quotes stand apart from its lines moves with the code. Its value is those lines less the
 * indentation that they share, so any indentation put back in front of that value gives the same string.
 */
export function tokenText({ token, span }: Piece, depth: number): string {
  if (token.kind !== "string") return token.text;
  const written = plainTextOf(span);
  const isMovable = written.startsWith('"""\n') && /\n[ \t]*"""$/.test(written) && /[^ \t\n]/.test(token.value.text);
  if (!isMovable) return written;
  const lines = token.value.text.split("\n").map((line) => line && INDENT.repeat(depth + 1) + line);
  return ['"""', ...lines, `${INDENT.repeat(depth)}"""`].join("\n");
}

/** The later lines of a comment that starts a line move as far as its first does. */
export function commentText(span: Span, depth: number | undefined): string {
  const written = plainTextOf(span);
  const [first, ...rest] = written.split("\n");
  if (depth === undefined || rest.length === 0) return written;
  const { file, start } = span;
  const margin = file.text.slice(file.line(file.lineAt(start)).start, start);
  if (!rest.every((line) => line === "" || line.startsWith(margin))) return written;
  return [first, ...rest.map((line) => line && INDENT.repeat(depth) + line.slice(margin.length))].join("\n");
}

function plainTextOf(span: Span): string {
  return textOf(span).replace(/\r\n?/g, "\n");
}
