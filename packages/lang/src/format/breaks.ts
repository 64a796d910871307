/**
 * Where lines end. The author's breaks stay, but for a few that only strand a bracket or a comma.
 * None is added inside an item, so no call, index or record is ever parted from its bracket.
 */
import { followsBreak, type Group, type Piece, type Spaced } from "./pieces";

export function placeBreaks(pieces: readonly Piece[]): void {
  const file = pieces.at(-1)?.group;
  const groups = pieces.flatMap(({ opens }) => opens ?? []);
  // Inner groups come first, since a block is tall if anything in it is.
  const tall = new Set<Group>();
  for (const group of [...groups.reverse(), ...(file ? [file] : [])]) {
    for (const [index, piece] of group.pieces.entries()) {
      if (piece.token.text === ",") moveToEndOfLine(piece, group.pieces[index + 1]);
      else if (isStranded(piece, tall)) join(piece);
    }
    const hasBreak = (piece: Piece): boolean => followsBreak(piece) || (!!piece.opens && tall.has(piece.opens));
    if (isSpread(group, hasBreak)) spread(group);
    else join(group.pieces.at(-1));
    if (group.pieces.some(hasBreak)) tall.add(group);
    if (group.holdsDeclarations) separateDeclarations(group, hasBreak);
    trimBlankLines(group);
  }
}

function isStranded({ token, startsItem, closes, previous }: Piece, tall: ReadonlySet<Group>): boolean {
  if (closes) return previous?.opens !== undefined;
  if (token.text === "else") return previous?.token.text === "}" && tall.has(previous.group);
  return token.text === "{" && !startsItem;
}

function moveToEndOfLine(comma: Piece, next: Piece | undefined): void {
  if (comma.comments.length > 0) return;
  if (next && !followsBreak(next)) next.breaks = comma.breaks;
  comma.breaks = 0;
}

function join(piece: Piece | undefined): void {
  if (piece?.comments.length === 0) piece.breaks = 0;
}

/** Whether the group's content stands on lines of its own, between its brackets. */
function isSpread({ kind, pieces }: Group, hasBreak: (piece: Piece) => boolean): boolean {
  switch (kind) {
    case "file":
      return true;
    case "block":
      return pieces.some(hasBreak);
    case "fields":
      return pieces.some((piece) => (piece.startsItem || piece.closes) && followsBreak(piece));
    case "list":
    case "plain":
      return pieces.slice(0, 1).some(followsBreak);
  }
}

/** Statements get a line each. Arguments stay as they were grouped, as in `"key", value,`. */
function spread({ kind, pieces }: Group): void {
  for (const [index, piece] of pieces.entries()) {
    const needsLine = index === 0 || (piece.startsItem && (kind === "block" || kind === "file"));
    if (piece.closes || (needsLine && !followsBreak(piece))) piece.breaks ||= 1;
  }
}

/** A blank line sets off each declaration of several lines, and the imports. */
function separateDeclarations({ pieces }: Group, hasBreak: (piece: Piece) => boolean): void {
  const items: { readonly first: Piece; isTall: boolean }[] = [];
  for (const piece of pieces) {
    const item = items.at(-1);
    if (piece.startsItem) items.push({ first: piece, isTall: false });
    else if (item && !piece.closes) item.isTall ||= hasBreak(piece);
  }
  for (const [index, { first, isTall }] of items.entries()) {
    const before = items[index - 1];
    const endsImports = before?.first.token.text === "use" && first.token.text !== "use";
    const starts = lineStartsBefore(first);
    const isParted = starts.some(({ breaks }) => breaks > 1);
    if (before && starts[0] && !isParted && (isTall || before.isTall || endsImports)) starts[0].breaks = 2;
  }
}

function trimBlankLines({ kind, pieces }: Group): void {
  const [first, last] = [kind === "file" ? undefined : pieces[0], pieces.at(-1)];
  for (const edge of [first && lineStartsBefore(first)[0], last]) if (edge) edge.breaks = Math.min(edge.breaks, 1);
}

function lineStartsBefore(piece: Piece): Spaced[] {
  return [...piece.comments, piece].filter(({ breaks }) => breaks > 0);
}
