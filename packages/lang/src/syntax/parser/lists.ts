/** Everything between brackets goes through `parseList`, which owns error recovery. */
import type { Identifier } from "../code";
import type { Token } from "../lexer/token";
import type { Parser } from "./parser";

export interface ListShape {
  readonly open: string;
  readonly close: string;
  readonly commas: "required" | "optional" | "none";
}

export const BRACES: ListShape = { open: "{", close: "}", commas: "none" };
export const FIELDS: ListShape = { open: "{", close: "}", commas: "optional" };
export const ARGUMENTS: ListShape = { open: "(", close: ")", commas: "required" };
export const TUPLE: ListShape = { open: "(", close: ")", commas: "optional" };
export const NAMES: ListShape = { open: "[", close: "]", commas: "required" };
export const ITEMS: ListShape = { open: "[", close: "]", commas: "optional" };
export const ANGLES: ListShape = { open: "<", close: ">", commas: "required" };

const OPENERS: ReadonlySet<string> = new Set(["(", "[", "{"]);
const CLOSERS: ReadonlySet<string> = new Set([")", "]", "}"]);

/** Whether the list cannot go on here, so that its closing bracket must be missing. */
export type Boundary = (parser: Parser) => boolean;

export function atCell(parser: Parser): boolean {
  return parser.at("cell") && parser.token.startsLine && isWord(parser.peek());
}

function atHandlerOrCell(parser: Parser): boolean {
  return atCell(parser) || (parser.at("on") && isWord(parser.peek()) && parser.peek(2).text === "(");
}

function isWord({ kind }: Token): boolean {
  return kind === "word" || kind === "reserved";
}

/** `parseItem` may give `undefined` for an item that it dropped or stored itself. */
export function parseList<Item>(
  parser: Parser,
  shape: ListShape,
  parseItem: (parser: Parser) => Item | undefined,
  atBoundary: Boundary = atHandlerOrCell,
): Item[] {
  const items: Item[] = [];
  const opener = parser.token;
  if (!parser.expect(shape.open)) return items;
  parser.lost = false;
  parser.notes?.lists.set(opener.start, shape);
  while (!parser.at(shape.close)) {
    if (parser.atEnd || atBoundary(parser) || (parser.at("}") && shape.close !== "}")) {
      parser.fail("unclosed-bracket", parser.spanOf(opener), shape);
      return items;
    }
    const first = parser.token;
    parser.notes?.items.add(first.start);
    const item = parseItem(parser);
    if (item !== undefined) items.push(item);
    if (!finishItem(parser, shape, first, atBoundary)) return items;
  }
  parser.advance();
  return items;
}

/** Takes what separates one item from the next, and says whether the list goes on. */
function finishItem(parser: Parser, shape: ListShape, first: Token, atBoundary: Boundary): boolean {
  const needsComma = shape.commas === "required" && !parser.at(",") && !parser.at(shape.close);
  if (needsComma) parser.expected(`\`,\` or \`${shape.close}\``);
  if (parser.reporter.full) parser.stop();
  if (parser.lost) {
    if (parser.token === first && !parser.at(shape.close)) skipGroup(parser);
    skipRestOfItem(parser, shape);
    const resumes = parser.at(shape.close) || parser.at(",") || shape.close === "}";
    // Still lost at a boundary, so that one missing bracket is not reported by every list around it.
    if (!resumes || parser.atEnd) return false;
    if (atBoundary(parser)) return false;
    parser.lost = false;
  }
  if (shape.commas !== "none") parser.eat(",");
  return true;
}

function skipRestOfItem(parser: Parser, shape: ListShape): void {
  while (!parser.atEnd && !parser.at("}") && !parser.at(shape.close)) {
    if (shape.commas !== "none" && parser.at(",")) return;
    if (parser.token.startsLine && (isWord(parser.token) || parser.at("*")) && !parser.at("else")) return;
    skipGroup(parser);
  }
}

/** Skips one token, or a bracket and all that it holds. */
export function skipGroup(parser: Parser): void {
  let depth = 0;
  do {
    const { text } = parser.advance();
    if (OPENERS.has(text)) depth++;
    else if (CLOSERS.has(text)) depth--;
  } while (depth > 0 && !parser.atEnd && !atHandlerOrCell(parser));
}

/** How many tokens ahead to look when guessing what a mistaken construct was meant to be. */
const LOOKAHEAD = 200;

/** The distance to the first token outside brackets, from `from` tokens ahead, that `stops` or closes a bracket. */
export function distanceTo(parser: Parser, from: number, stops: (token: Token) => boolean): number {
  let depth = 0;
  let ahead = from;
  for (; ahead < LOOKAHEAD; ahead++) {
    const token = parser.peek(ahead);
    if (token.kind === "end" || (depth === 0 && stops(token))) break;
    if (OPENERS.has(token.text)) depth++;
    else if (CLOSERS.has(token.text) && --depth < 0) break;
  }
  return ahead;
}

/** The token after the bracket that closes the one `ahead` tokens from here. */
export function tokenAfterGroup(parser: Parser, ahead: number): Token {
  return parser.peek(distanceTo(parser, ahead + 1, () => false) + 1);
}

export function parseNames(parser: Parser, what: string): Identifier[] {
  return parseList(parser, NAMES, () => parser.name(what));
}
