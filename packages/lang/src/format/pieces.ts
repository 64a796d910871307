/** A file as a row of tokens, each with the comments and line breaks before it and the brackets around it. */
import { Reporter } from "../diagnostics/reporter";
import type { Span } from "../source/source-file";
import type { CellDeclaration, Module } from "../syntax/declarations";
import { lex } from "../syntax/lexer/lexer";
import { wholeFile } from "../syntax/lexer/mapped-text";
import type { Token } from "../syntax/lexer/token";
import type { Punctuation } from "../syntax/punctuation";

/** Something that may start a line. */
export interface Spaced {
  readonly span: Span;
  /** Before it: 0, 1, or 2 for a blank line. */
  breaks: number;
}

export interface Piece extends Spaced {
  readonly token: Token;
  readonly previous: Piece | undefined;
  /** Between the previous token and this one. */
  readonly comments: readonly Spaced[];
  /** The brackets around it. A closing bracket is inside the group that it closes, and the file's end closes one. */
  readonly group: Group;
  readonly closes: boolean;
  readonly opens: Group | undefined;
  readonly startsItem: boolean;
  /** For an infix or suffix operator, the offset at which its expression starts. */
  readonly extends: number | undefined;
}

export interface Group {
  /** A `block` has braces and no commas, and `fields` has both. Parentheses around one value are `plain`. */
  readonly kind: "file" | "block" | "fields" | "list" | "plain";
  /** Whether its items are cells or sections. */
  readonly holdsDeclarations: boolean;
  /** Those directly inside it, and its closing bracket. */
  readonly pieces: Piece[];
}

const CLOSERS: ReadonlySet<string> = new Set([")", "]", "}"]);

/** The module must have parsed without errors, so that its brackets match. */
export function piecesOf(module: Module, punctuation: Punctuation): Piece[] {
  const { file, uses, cells, protocols } = module;
  const { tokens, comments } = lex(wholeFile(file.text), file, new Reporter());
  const items = new Set([...punctuation.items, ...[...uses, ...cells, ...protocols].map(({ span }) => span.start)]);
  const declarations = new Set(cells.flatMap(declarationStarts));
  const unread = comments.toReversed();
  const whole: Group = { kind: "file", holdsDeclarations: true, pieces: [] };
  const openers: Piece[] = [];
  const pieces: Piece[] = [];
  let end = 0;
  const spaced = (span: Span): Spaced => {
    // The file's first line is a line too, whether or not a blank one comes before it.
    const breaks = file.text.slice(end, span.start).match(/\r\n?|\n/g)?.length ?? Number(end === 0);
    end = span.end;
    return { span, breaks: Math.min(breaks, 2) };
  };
  for (const [index, token] of tokens.entries()) {
    const before: Spaced[] = [];
    for (let next = unread.at(-1); next && next.start < token.start; next = unread.at(-1)) {
      before.push(spaced(next));
      unread.pop();
    }
    const opener = openers.at(-1);
    const group = opener?.opens ?? whole;
    const closes =
      token.kind === "end" || CLOSERS.has(token.text) || (token.text === ">" && opener?.token.text === "<");
    const kind = kindOpenedBy(token, punctuation);
    const { span, breaks } = spaced({ file, start: token.start, end: token.end });
    const piece: Piece = {
      span,
      breaks,
      token,
      previous: pieces.at(-1),
      comments: before,
      group,
      closes,
      opens: kind && { kind, holdsDeclarations: declarations.has(tokens[index + 1]?.start ?? -1), pieces: [] },
      startsItem: !closes && (items.has(token.start) || group.pieces.length === 0),
      extends: punctuation.operators.get(token.start),
    };
    pieces.push(piece);
    group.pieces.push(piece);
    if (closes) openers.pop();
    if (kind) openers.push(piece);
  }
  return pieces;
}

function kindOpenedBy({ text, start }: Token, { lists }: Punctuation): Group["kind"] | undefined {
  const list = lists.get(start);
  if (text === "{") return list?.commas === "optional" ? "fields" : "block";
  if (list) return "list";
  return text === "(" || text === "[" ? "plain" : undefined;
}

function declarationStarts({ span, sections }: CellDeclaration): number[] {
  const inner = sections.flatMap((section) => (section.kind === "interior" ? section.cells : []));
  return [span.start, ...sections.map((section) => section.span.start), ...inner.flatMap(declarationStarts)];
}

/** Whether a line ends between the previous token and this one. */
export function followsBreak({ breaks, comments }: Piece): boolean {
  return breaks > 0 || comments.some((comment) => comment.breaks > 0);
}
