/** The expressions that operators combine. */
import type { Arm, Block, Expression, Identifier, If, Lambda, Match, RecordLiteral } from "../code";
import { isCapitalised, type Token } from "../lexer/token";
import { blockOf } from "../walk";
import { parseArguments, parseExpression } from "./expressions";
import { parseString } from "./interpolation";
import { BRACES, FIELDS, ITEMS, parseList, skipGroup, tokenAfterGroup } from "./lists";
import { parseLiteral } from "./literals";
import type { Parser, Position } from "./parser";
import { parseAlternatives } from "./patterns";
import { parseBlock } from "./statements";

const OPENS_EXPRESSION: ReadonlySet<string> = new Set(["(", "[", "!", "-", "if", "try", "true", "false"]);
const STATEMENT_WORDS: ReadonlySet<string> = new Set(["return", "break", "continue", "let", "require", "for", "while"]);

/** Reserved words that people use as variables without knowing it. */
const LIKELY_NAMES: ReadonlySet<string> = new Set([
  "agent",
  "cell",
  "given",
  "interior",
  "on",
  "promise",
  "tool",
  "use",
  "where",
]);

export function startsExpression({ kind, text }: Token): boolean {
  return kind === "symbol" || kind === "reserved" ? OPENS_EXPRESSION.has(text) : kind !== "end";
}

export function parsePrimary(parser: Parser): Expression {
  const { token } = parser;
  const { start } = token;
  // A bracket here would be taken for a fresh start, and what follows it reported as another mistake.
  if (parser.lost) return { kind: "invalid", span: parser.gap() };
  if (token.kind === "string") return parseString(parser, token);
  if (token.kind === "word") return atMatch(parser) ? parseMatch(parser) : parseNamed(parser);
  switch (token.text) {
    case "(":
      return parseParenthesised(parser);
    case "[": {
      const items = parseList(parser, ITEMS, parseExpression);
      return { kind: "list", items, span: parser.spanFrom(start) };
    }
    case "if":
      return parseIf(parser, "expression");
    case "try":
      parser.advance();
      return { kind: "try", body: parseBlock(parser), span: parser.spanFrom(start) };
    default:
      return parseLiteral(parser) ?? parseMistake(parser);
  }
}

function parseMistake(parser: Parser): Expression {
  const { token } = parser;
  const span = parser.spanOf(token);
  if (token.text === "{" && parser.position !== "head") {
    parser.report("map-literal", span, {});
    skipGroup(parser);
    return { kind: "invalid", span: parser.spanFrom(token.start) };
  }
  if (LIKELY_NAMES.has(token.text) && (!token.startsLine || parser.peek().text === "=")) return parseNamed(parser);
  if (STATEMENT_WORDS.has(token.text) && ["->", "=>"].includes(parser.previous.text)) {
    parser.fail("statement-needs-braces", span, { word: token.text });
  } else {
    parser.expected("an expression");
  }
  return { kind: "invalid", span: parser.gap() };
}

function parseParenthesised(parser: Parser): Expression {
  const { start } = parser.token;
  if (tokenAfterGroup(parser, 0).text === "=>") {
    skipGroup(parser);
    parser.fail("lambda-parameter-list", parser.spanFrom(start), {});
    return { kind: "invalid", span: parser.spanFrom(start) };
  }
  parser.advance();
  if (parser.eat(")")) return { kind: "unit", span: parser.spanFrom(start) };
  const expression = parseExpression(parser);
  parser.expect(")");
  return expression;
}

/** What starts with a name: a lambda, a record, a call, or the name alone. */
function parseNamed(parser: Parser): Expression {
  const name = parser.name("a name");
  const { start } = name.span;
  if (isCapitalised(name.text)) {
    if (atRecordFields(parser)) return parseRecord(parser, name);
  } else if (parser.eat("=>")) {
    return parseLambda(parser, parser.asVariable(name));
  } else if (name.text === "f" && parser.token.kind === "string" && parser.token.start === name.span.end) {
    parser.report("foreign-string", name.span, {});
    return parsePrimary(parser);
  }
  if (!parser.atOnSameLine("(")) return { kind: "name", text: name.text, span: name.span };
  const args = parseArguments(parser);
  return { kind: "call", style: "plain", receiver: undefined, name, arguments: args, span: parser.spanFrom(start) };
}

function atRecordFields(parser: Parser): boolean {
  if (!parser.atOnSameLine("{")) return false;
  return parser.peek().text === "}" ? parser.position !== "head" : atBraceAndKey(parser);
}

/** `{ name:`, and not the `{ Type::Variant` that opens a `match`. */
function atBraceAndKey(parser: Parser): boolean {
  return parser.at("{") && parser.peek(2).text === ":" && parser.peek(3).text !== ":";
}

function parseRecord(parser: Parser, tag: Identifier): RecordLiteral {
  const fields = parseList(parser, FIELDS, () => {
    const name = parser.name("a field name");
    parser.expect(":");
    return { name, value: parseExpression(parser) };
  });
  return { kind: "record", tag, fields, span: parser.spanFrom(tag.span.start) };
}

function parseLambda(parser: Parser, parameter: Identifier): Lambda {
  const body = parseBody(parser, parser.position);
  return { kind: "lambda", parameter, body, span: parser.spanFrom(parameter.span.start) };
}

function parseBody(parser: Parser, position: Position): Block {
  return parser.at("{") && !atBraceAndKey(parser) ? parseBlock(parser) : blockOf(parseExpression(parser, position));
}

export function parseIf(parser: Parser, form: "statement" | "expression"): If {
  const keyword = parser.advance();
  const condition = parseExpression(parser, "head");
  const consequent = parseBlock(parser);
  let otherwise: Block | undefined;
  if (atElif(parser))
    parser.report("foreign-keyword", parser.spanOf(parser.token), { word: "elif", instead: "`else if`" });
  if (atElif(parser) || parser.eat("else")) {
    const chained = atElif(parser) || parser.at("if");
    otherwise = chained ? blockOf(parser.nested(parser.position, () => parseIf(parser, form))) : parseBlock(parser);
  } else if (form === "expression") {
    parser.report("if-without-else", parser.spanOf(keyword), {});
  }
  return { kind: "if", condition, consequent, otherwise, span: parser.spanFrom(keyword.start) };
}

function atElif(parser: Parser): boolean {
  return parser.at("elif") && !parser.peek().startsLine && startsExpression(parser.peek());
}

/** A handler or a state may be called `match` too. */
function atMatch(parser: Parser): boolean {
  if (!parser.at("match")) return false;
  const next = parser.peek();
  const isCall = next.text === "(" && next.start === parser.token.end && !parser.lookAhead(subjectThenArms);
  return startsExpression(next) && !isCall;
}

function subjectThenArms(parser: Parser): boolean {
  parser.advance();
  skipGroup(parser);
  return parser.at("{");
}

function parseMatch(parser: Parser): Match {
  const { start } = parser.advance();
  const subject = parseExpression(parser, "head");
  return { kind: "match", subject, arms: parseList(parser, BRACES, parseArm), span: parser.spanFrom(start) };
}

function parseArm(parser: Parser): Arm {
  const { start } = parser.token;
  const patterns = parseAlternatives(parser);
  const guard = parser.eat("if") ? parseExpression(parser) : undefined;
  if (parser.at("=>")) parser.report("arrow-in-arm", parser.spanOf(parser.advance()), {});
  else parser.expect("->");
  const body = parseBody(parser, "arm");
  const span = parser.spanFrom(start);
  if (parser.at(",")) parser.report("comma-between-arms", parser.spanOf(parser.advance()), {});
  return { patterns, guard, body, span };
}
