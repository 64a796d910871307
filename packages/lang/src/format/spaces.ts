/** Whether two tokens on one line have a space between them. */
import type { Piece } from "./pieces";

const CLINGING: ReadonlySet<string> = new Set([",", ":", ".", "?", ".."]);
const SIZE_UNITS: ReadonlySet<string> = new Set(["Ki", "Mi", "Gi", "Ti"]);

export function hasSpaceBefore(piece: Piece): boolean {
  const { previous, token } = piece;
  if (!previous) return false;
  if (previous.opens) return previous.token.text === "{" && !piece.closes;
  if (piece.closes) return token.text === "}";
  // `? ?` must not become `??`, and `- -` should not look like an operator.
  if (piece.startsItem || (token.text === previous.token.text && /^[?-]$/.test(token.text))) return true;
  return !clingsToPrevious(piece, previous) && !clingsToNext(previous);
}

function clingsToPrevious(piece: Piece, previous: Piece): boolean {
  const { text } = piece.token;
  if (text === "(") return piece.opens?.kind === "list" || previous.token.text === "loop_bound";
  if (text === "[") return piece.extends !== undefined;
  if (text === "<") return piece.opens !== undefined;
  if (text === "/") return piece.extends === undefined;
  return CLINGING.has(text) || (SIZE_UNITS.has(text) && previous.token.kind === "int");
}

function clingsToNext(piece: Piece): boolean {
  const { text } = piece.token;
  // Where they are no infix operator, `-` negates and `/` is part of a path.
  if (text === "-" || text === "/") return piece.extends === undefined;
  if (text === ":") return piece.previous?.token.text === ":";
  return text === "." || text === ".." || text === "!";
}
