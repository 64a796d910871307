/** Literals, where no interpolation applies. */
import type { FloatLiteral, IntLiteral, Literal } from "../code";
import type { Parser } from "./parser";

/** Takes the literal that comes next, if one does. */
export function parseLiteral(parser: Parser): Literal | undefined {
  const literal = literalAt(parser);
  if (literal) parser.advance();
  return literal;
}

function literalAt(parser: Parser): Literal | undefined {
  const { token } = parser;
  const span = parser.spanOf(token);
  switch (token.kind) {
    case "int":
    case "duration":
      return { kind: "int", value: token.value, span };
    case "float":
      return { kind: "float", value: token.value, span };
    case "string":
      return { kind: "string", value: token.value.text, span };
    default:
      return token.text === "true" || token.text === "false"
        ? { kind: "bool", value: token.text === "true", span }
        : undefined;
  }
}

export function negated(literal: IntLiteral | FloatLiteral, start: number): IntLiteral | FloatLiteral {
  const span = { ...literal.span, start };
  return literal.kind === "int"
    ? { kind: "int", value: -literal.value, span }
    : { kind: "float", value: -literal.value, span };
}

export function parseText(parser: Parser, what: string): string {
  const { token } = parser;
  if (token.kind !== "string") {
    parser.expected(what);
    return "";
  }
  parser.advance();
  return token.value.text;
}

export function parseInteger(parser: Parser): bigint {
  const { token } = parser;
  if (token.kind !== "int") {
    parser.expected("a whole number");
    return 0n;
  }
  parser.advance();
  return token.value;
}

export function parseSignedInteger(parser: Parser): bigint {
  return parser.eat("-") ? -parseInteger(parser) : parseInteger(parser);
}
