/**
 * Finds the holes in a string. Braces are common in text (CSS, JSON, regular expressions), so
 * what stands between two is a hole only if it looks like an expression and parses as one.
 */
import { Reporter } from "../../diagnostics/reporter";
import type { Expression } from "../code";
import { lex } from "../lexer/lexer";
import { type MappedText, slice } from "../lexer/mapped-text";
import type { Token } from "../lexer/token";
import { parseExpression } from "./expressions";
import { Parser } from "./parser";
import { parseStatement } from "./statements";

export function parseString(parser: Parser, token: Token & { kind: "string" }): Expression {
  const span = parser.spanOf(parser.advance());
  const { text } = token.value;
  if (!text.includes("{")) return { kind: "string", value: text, span };
  const parts = splitAtHoles(parser, token.value);
  const isText = parts.every((part) => typeof part === "string");
  return isText ? { kind: "string", value: parts.join(""), span } : { kind: "template", parts, span };
}

function splitAtHoles(parser: Parser, source: MappedText): (string | Expression)[] {
  const { text } = source;
  const braces = new Braces(text);
  const parts: (string | Expression)[] = [];
  let pending = "";
  let plainOpeners = 0;
  let copied = 0;
  for (const at of braces.offsets) {
    if (at < copied || parser.limits.exceeded) continue;
    const brace = text[at];
    const isDoubled = text[at + 1] === brace && !(brace === "}" && plainOpeners > 0);
    const end = brace === "{" && !isDoubled ? braces.endOfSegment(at) : undefined;
    const hole = end === undefined ? undefined : parseHole(parser, slice(source, at + 1, end));
    if (hole && end !== undefined) {
      parts.push(pending + text.slice(copied, at), hole);
      pending = "";
      copied = end + 1;
    } else if (isDoubled) {
      pending += text.slice(copied, at + 1);
      copied = at + 2;
    } else if (end !== undefined) {
      plainOpeners++;
    } else if (brace === "}" && plainOpeners > 0) {
      plainOpeners--;
    }
  }
  parts.push(pending + text.slice(copied));
  return parts.filter((part) => part !== "");
}

class Braces {
  readonly offsets: number[] = [];
  readonly #partners = new Map<number, number>();
  readonly #lastCloser: number;

  constructor(private readonly text: string) {
    const openers: number[] = [];
    for (let at = 0; at < text.length; at++) {
      if (text[at] === "{") openers.push(at);
      else if (text[at] === "}") this.#partners.set(openers.pop() ?? -1, at);
      else continue;
      this.offsets.push(at);
    }
    this.#lastCloser = text.lastIndexOf("}");
  }

  /** The next `}`, or the one that balances the opener if other braces open on the way. */
  endOfSegment(opener: number): number | undefined {
    if (opener > this.#lastCloser) return undefined;
    const next = this.text.indexOf("}", opener);
    const hasInnerBrace = this.text
      .slice(opener + 1, next)
      .trimStart()
      .includes("{", 1);
    return hasInnerBrace ? (this.#partners.get(opener) ?? next) : next;
  }
}

/** Starting a lexer and a parser costs about as much as scanning this many characters. */
const COST_OF_AN_ATTEMPT = 16;

function parseHole(outer: Parser, segment: MappedText): Expression | undefined {
  const { file, limits } = outer;
  const span = { file, start: segment.offsetOf(0), end: segment.offsetOf(segment.text.length) };
  limits.holeBudget -= segment.text.length + COST_OF_AN_ATTEMPT;
  if (limits.holeBudget < 0) outer.exceedLimit(span);
  if (limits.exceeded || isPlainText(segment.text)) return undefined;

  const mistakes = new Reporter();
  const parser = new Parser(lex(segment, file, mistakes), file, mistakes, limits);
  const expression = parseExpression(parser);
  const isAlone = parser.atEnd;
  while (!parser.atEnd && mistakes.errorCount === 0 && !parser.lost) parseStatement(parser);
  if (limits.exceeded) {
    // The hole's parser reported it to `mistakes`, which nobody reads.
    limits.exceeded = false;
    outer.exceedLimit(span);
  }
  if (mistakes.errorCount > 0 || limits.exceeded) return undefined;
  if (isAlone) return expression;
  outer.report("several-expressions-in-hole", span, {});
  return { kind: "invalid", span };
}

function isPlainText(segment: string): boolean {
  if (segment.includes(";") || /^[\d, ]*$/.test(segment)) return true;
  if (!segment.includes(":") || /[([]/.test(segment)) return false;
  return segment.split('"').some((piece, index) => index % 2 === 0 && piece.includes(":"));
}
