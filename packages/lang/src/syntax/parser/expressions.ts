/** Operators, by precedence climbing, and the suffixes that bind tighter than any of them. */
import type { BinaryOperator, Call, Expression } from "../code";
import { ARGUMENTS, distanceTo, parseList } from "./lists";
import { negated } from "./literals";
import type { Parser, Position } from "./parser";
import { parseAlternatives } from "./patterns";
import { parsePrimary } from "./primaries";

const COMPARISON = 4;

const PRECEDENCE: ReadonlyMap<string, number> = new Map([
  ["||", 1],
  ["&&", 2],
  ["??", 3],
  ...["==", "!=", "<", "<=", ">", ">="].map((operator) => [operator, COMPARISON] as const),
  ["|>", 5],
  ["+", 6],
  ["-", 6],
  ["*", 7],
  ["/", 7],
  ["%", 7],
]);

export function parseExpression(parser: Parser, position: Position = "free"): Expression {
  return parser.nested(position, parseOperators);
}

export function parseArguments(parser: Parser): Expression[] {
  return parseList(parser, ARGUMENTS, parseExpression);
}

function parseOperators(parser: Parser, weakest = 1): Expression {
  const { limits } = parser;
  const outerPeak = limits.peak;
  limits.peak = limits.depth;
  const { start } = parser.token;
  let left = parseUnary(parser);
  let previous = 0;
  for (let level = precedenceAt(parser); level >= weakest; level = precedenceAt(parser)) {
    const operator = parser.advance();
    parser.notes?.operators.set(operator.start, start);
    if (level === COMPARISON && previous === COMPARISON)
      parser.report("chained-comparison", parser.spanOf(operator), {});
    const right = parseOperators(parser, level + 1);
    const span = parser.spanFrom(start);
    left =
      operator.text === "|>"
        ? pipe(left, right, span)
        : { kind: "binary", operator: operator.text as BinaryOperator, left, right, span };
    previous = level;
    parser.lengthenChain();
  }
  limits.peak = Math.max(limits.peak, outerPeak);
  return left;
}

/** The precedence of the operator that comes next, or 0 if the expression ends here. */
function precedenceAt(parser: Parser): number {
  if (parser.lost || parser.token.kind !== "symbol") return 0;
  if (parser.position === "arm" && parser.at("-") && parser.lookAhead(startsArm)) return 0;
  return PRECEDENCE.get(parser.token.text) ?? 0;
}

function startsArm(parser: Parser): boolean {
  parseAlternatives(parser);
  return parser.at("->") || parser.at("if");
}

function pipe(value: Expression, stage: Expression, span: Call["span"]): Expression {
  if (stage.kind === "name") return { kind: "call", style: "pipe", receiver: value, name: stage, arguments: [], span };
  if (stage.kind === "call" && stage.style === "plain") return { ...stage, style: "pipe", receiver: value, span };
  return { kind: "misused-pipe", value, stage, span };
}

function parseUnary(parser: Parser): Expression {
  const { text: operator, start } = parser.token;
  if (operator !== "!" && operator !== "-") return parseSuffixes(parser);
  parser.advance();
  const operand = parser.nested(parser.position, parseUnary);
  const span = parser.spanFrom(start);
  if (operator === "-" && (operand.kind === "int" || operand.kind === "float"))
    return { ...negated(operand, start), span };
  return { kind: "unary", operator, operand, span };
}

function parseSuffixes(parser: Parser): Expression {
  const { start } = parser.token;
  let expression = parsePrimary(parser);
  while (!parser.lost && parser.token.kind === "symbol") {
    const suffix = parser.token;
    const longer = parseSuffix(parser, expression, start);
    if (!longer) break;
    parser.notes?.operators.set(suffix.start, start);
    expression = longer;
    parser.lengthenChain();
  }
  return expression;
}

function parseSuffix(parser: Parser, receiver: Expression, start: number): Expression | undefined {
  if (parser.eat(".")) {
    const name = parser.name("a field or method name");
    if (!parser.atOnSameLine("(")) return { kind: "field", receiver, name, span: parser.spanFrom(start) };
    const args = parseArguments(parser);
    return { kind: "call", style: "method", receiver, name, arguments: args, span: parser.spanFrom(start) };
  }
  if (parser.atOnSameLine("[")) {
    return { kind: "index", receiver, index: parseIndex(parser), span: parser.spanFrom(start) };
  }
  if (parser.at("?") && !atTernary(parser)) {
    parser.advance();
    return { kind: "propagate", operand: receiver, span: parser.spanFrom(start) };
  }
  rejectForeignSuffix(parser, receiver);
  return undefined;
}

function parseIndex(parser: Parser): Expression {
  parser.advance();
  rejectSlice(parser);
  const index = parseExpression(parser);
  rejectSlice(parser);
  parser.expect("]");
  return index;
}

function rejectSlice(parser: Parser): void {
  if (!parser.at(":")) return;
  parser.fail("foreign-operator", parser.spanOf(parser.token), { operator: ":", instead: "`slice(xs, from, to)`" });
}

function rejectForeignSuffix(parser: Parser, receiver: Expression): void {
  const { token } = parser;
  if (token.text === "?") {
    parser.fail("ternary", parser.spanOf(token), {});
  } else if (token.text === "..") {
    const instead = "`range(from, to)`, or `slice(xs, from, to)` for part of a List";
    parser.fail("foreign-operator", parser.spanOf(token), { operator: "..", instead });
  } else if (token.text === "(" && token.start === parser.previous.end && !isLiteral(receiver)) {
    parser.fail("call-of-expression", parser.spanOf(token), {});
  }
}

function isLiteral({ kind }: Expression): boolean {
  return kind === "int" || kind === "float" || kind === "string" || kind === "bool";
}

/** A `:` follows on this line, and not as in `Pair { a: r? b: 2 }`. */
function atTernary(parser: Parser): boolean {
  const ahead = distanceTo(parser, 1, ({ text, startsLine }) => text === ":" || text === "," || startsLine);
  const colon = parser.peek(ahead);
  if (colon.text !== ":" || parser.peek(ahead + 1).text === ":") return false;
  const endsField = parser.token.start === parser.previous.end && colon.start === parser.peek(ahead - 1).end;
  return !endsField;
}
