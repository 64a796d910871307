/** Blocks and statements. There is no terminator: a statement ends when the next token cannot extend it. */
import { FUNCTION_KEYWORDS } from "../../diagnostics/foreign-words";
import type { Assign, Block, Emit, Expression, For, Identifier, Require, Statement, While } from "../code";
import type { Token } from "../lexer/token";
import { parseArguments, parseExpression } from "./expressions";
import { BRACES, parseList, skipGroup } from "./lists";
import { parseInteger } from "./literals";
import type { Parser } from "./parser";
import { parseIf, parsePrimary, startsExpression } from "./primaries";
import { parseType } from "./types";

const ASSIGNMENTS: ReadonlyMap<string, Assign["operator"]> = new Map([
  ["=", undefined],
  ["+=", "+"],
  ["-=", "-"],
  ["*=", "*"],
  ["/=", "/"],
]);

export function parseBlock(parser: Parser): Block {
  const { start } = parser.token;
  if (parser.at(":")) skipColonBlock(parser);
  if (parser.at("=")) parser.fail("foreign-operator", parser.spanOf(parser.token), { operator: "=", instead: "`==`" });
  const statements = parser.nested("free", () => parseList(parser, BRACES, parseStatement));
  return { kind: "block", statements, span: parser.spanFrom(start) };
}

/** A block in Python's style, which runs as far as the lines are indented more than its first. */
function skipColonBlock(parser: Parser): void {
  const indentation = parser.file.indentationAt(parser.token.start);
  parser.fail("colon-block", parser.spanOf(parser.token), {});
  const isInside = ({ startsLine, start }: Token): boolean =>
    !startsLine || parser.file.indentationAt(start) > indentation;
  while (!parser.atEnd && !parser.at("}") && isInside(parser.token)) skipGroup(parser);
}

export function parseStatement(parser: Parser): Statement {
  const { text, start } = parser.token;
  switch (text) {
    case "let":
      return { kind: "let", name: parseLetName(parser), value: parseExpression(parser), span: parser.spanFrom(start) };
    case "return":
      parser.advance();
      return {
        kind: "return",
        value: parser.at("}") ? undefined : parseExpression(parser),
        span: parser.spanFrom(start),
      };
    case "break":
    case "continue":
      return { kind: text, span: parser.spanOf(parser.advance()) };
    case "if":
      return { kind: "expression", expression: parseIf(parser, "statement"), span: parser.spanFrom(start) };
    case "for":
      return parseFor(parser);
    case "while":
      return parseWhile(parser);
    case "require":
      return parseRequire(parser);
    default:
      return parseWordStatement(parser) ?? parseAssignmentOrExpression(parser);
  }
}

/** `let name =` */
export function parseLetName(parser: Parser): Identifier {
  parser.advance();
  const name = parseVariable(parser);
  if (parser.at(":")) {
    const { start } = parser.advance();
    parseType(parser);
    parser.report("typed-let", parser.spanFrom(start), { name: name.text });
  }
  parser.expect("=");
  return name;
}

export function parseVariable(parser: Parser): Identifier {
  return parser.asVariable(parser.name("a variable name"));
}

/** The statements that open with a word which may also be a variable. */
function parseWordStatement(parser: Parser): Statement | undefined {
  const { text, start } = parser.token;
  const next = parser.peek();
  if ((text === "emit" || text === "signal") && next.kind === "word") return parseEmit(parser);
  if (text === "ensure" && startsExpression(next) && next.text !== "[") {
    parser.advance();
    return { kind: "ensure", condition: parseExpression(parser), span: parser.spanFrom(start) };
  }
  if (text === "assert") {
    const instead = "`require condition else Kind`; `assert` belongs in a test cell";
    parser.fail("foreign-construct", parser.spanOf(parser.token), { word: text, instead });
  }
  if (FUNCTION_KEYWORDS.has(text) && next.kind === "word" && !next.startsLine && parser.peek(2).text === "(") {
    parser.fail("foreign-function", parser.spanOf(parser.token), { word: text });
  }
  return undefined;
}

function parseEmit(parser: Parser): Emit {
  const { start } = parser.advance();
  const event = parser.name("the event's name");
  return { kind: "emit", event, arguments: parseArguments(parser), span: parser.spanFrom(start) };
}

function parseFor(parser: Parser): For {
  const { start } = parser.advance();
  const bound = parseLoopBound(parser);
  if (parser.at("("))
    parser.fail("foreign-operator", parser.spanOf(parser.token), { operator: "(", instead: "`for x in xs { … }`" });
  const variable = parseVariable(parser);
  parser.expect("in");
  const source = parseExpression(parser, "head");
  return { kind: "for", bound, variable, source, body: parseBlock(parser), span: parser.spanFrom(start) };
}

function parseWhile(parser: Parser): While {
  const { start } = parser.advance();
  const bound = parseLoopBound(parser);
  const condition = parseExpression(parser, "head");
  return { kind: "while", bound, condition, body: parseBlock(parser), span: parser.spanFrom(start) };
}

function parseLoopBound(parser: Parser): bigint | undefined {
  if (!parser.at("[") || parser.peek().text !== "loop_bound") return undefined;
  parser.advance();
  parser.advance();
  parser.expect("(");
  const span = parser.spanOf(parser.token);
  const bound = parseInteger(parser);
  if (bound === 0n) parser.report("loop-bound-not-positive", span, {});
  if (parser.expect(")")) parser.expect("]");
  return bound;
}

function parseRequire(parser: Parser): Require {
  const { start } = parser.advance();
  const condition = parseExpression(parser);
  if (!parser.eat("else")) {
    parser.fail("require-without-else", parser.spanFrom(start), {});
    return { kind: "require", condition, tag: undefined, detail: undefined, span: parser.spanFrom(start) };
  }
  const tag = parser.token.kind === "string" ? undefined : parser.name("the error's tag or a message");
  const detail = parser.token.kind === "string" ? parsePrimary(parser) : undefined;
  const span = parser.spanFrom(start);
  if (!tag && detail?.kind === "string" && /^[A-Za-z_]\w*$/.test(detail.value)) {
    return { kind: "require", condition, tag: { text: detail.value, span: detail.span }, detail: undefined, span };
  }
  return { kind: "require", condition, tag, detail, span };
}

function parseAssignmentOrExpression(parser: Parser): Statement {
  const { start } = parser.token;
  const expression = parseExpression(parser);
  if (parser.lost || !ASSIGNMENTS.has(parser.token.text)) {
    return { kind: "expression", expression, span: parser.spanFrom(start) };
  }
  const operator = ASSIGNMENTS.get(parser.advance().text);
  const value = parseExpression(parser);
  const span = parser.spanFrom(start);
  const place = placeOf(expression);
  if (place) parser.asVariable(place.target);
  if (place) return { kind: "assign", ...place, operator, value, span };
  parser.report("invalid-assignment", expression.span, {});
  return { kind: "expression", expression: value, span };
}

function placeOf(expression: Expression): Pick<Assign, "target" | "path"> | undefined {
  const path: Expression[] = [];
  let part = expression;
  for (; part.kind === "field" || part.kind === "index"; part = part.receiver) {
    path.push(part.kind === "index" ? part.index : { kind: "string", value: part.name.text, span: part.name.span });
  }
  return part.kind === "name" ? { target: part, path: path.reverse() } : undefined;
}
