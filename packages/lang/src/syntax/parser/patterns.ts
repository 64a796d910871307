/** The patterns of `match` arms. */
import type { FieldPattern, Identifier, Pattern, VariantPattern } from "../code";
import { isCapitalised } from "../lexer/token";
import { FIELDS, parseList, TUPLE } from "./lists";
import { negated, parseLiteral, parseSignedInteger } from "./literals";
import type { Parser } from "./parser";

export function parseAlternatives(parser: Parser): Pattern[] {
  const patterns = [parsePattern(parser)];
  while (parser.eat("||")) patterns.push(parsePattern(parser));
  return patterns;
}

function parsePattern(parser: Parser): Pattern {
  const { start, kind, text } = parser.token;
  if (kind === "word") {
    const name = parser.name("a pattern");
    if (isCapitalised(text)) return parseVariant(parser, name);
    return text === "_" ? { kind: "wildcard", span: name.span } : bindingOf(parser, name);
  }
  if (text === "{") {
    return { kind: "map", fields: parseList(parser, FIELDS, parseField), span: parser.spanFrom(start) };
  }
  if (text === "(" && parser.peek().text === ")") {
    parser.advance();
    parser.advance();
    const span = parser.spanFrom(start);
    return { kind: "literal", literal: { kind: "unit", span }, span };
  }
  return parseLiteralPattern(parser);
}

function parseSubpattern(parser: Parser): Pattern {
  return parser.nested("free", parsePattern);
}

/** A literal, or the range or prefix that starts with one. */
function parseLiteralPattern(parser: Parser): Pattern {
  const { start } = parser.token;
  const isNegative = ["int", "float"].includes(parser.peek().kind) && parser.eat("-");
  const plain = parseLiteral(parser);
  if (!plain) {
    parser.expected("a pattern");
    return { kind: "wildcard", span: parser.gap() };
  }
  const literal = isNegative && (plain.kind === "int" || plain.kind === "float") ? negated(plain, start) : plain;
  if (literal.kind === "int" && parser.eat("..")) {
    return { kind: "range", low: literal.value, high: parseSignedInteger(parser), span: parser.spanFrom(start) };
  }
  if (literal.kind === "string" && parser.eat("+")) {
    const rest = parser.asVariable(parser.name("a name for the rest of the string"));
    return { kind: "prefix", prefix: literal.value, rest, span: parser.spanFrom(start) };
  }
  return { kind: "literal", literal, span: literal.span };
}

function parseField(parser: Parser): FieldPattern {
  const name = parser.name("a field name");
  return { name, pattern: parser.eat(":") ? parseSubpattern(parser) : bindingOf(parser, name) };
}

function bindingOf(parser: Parser, name: Identifier): Pattern {
  return { kind: "binding", name: parser.asVariable(name), span: name.span };
}

function parseVariant(parser: Parser, first: Identifier): VariantPattern {
  const isQualified = parser.eat(":") && parser.expect(":");
  const name = isQualified ? parser.name("a variant") : first;
  const payload = parsePayload(parser);
  return {
    kind: "variant",
    type: isQualified ? first : undefined,
    name,
    payload,
    span: parser.spanFrom(first.span.start),
  };
}

function parsePayload(parser: Parser): VariantPattern["payload"] {
  if (parser.at("(")) return { shape: "tuple", items: parseList(parser, TUPLE, parseSubpattern) };
  if (!parser.at("{")) return { shape: "unit" };
  let open = false;
  const fields = parseList(parser, FIELDS, () => {
    if (!parser.eat("..")) return parseField(parser);
    open = true;
    if (!parser.at("}")) parser.expected("`}`");
    return undefined;
  });
  return { shape: "named", fields, open };
}
