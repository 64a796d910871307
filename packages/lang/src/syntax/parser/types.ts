/** Types, parameters, and the bracketed properties and settings of declarations. */
import type { Literal, Name } from "../code";
import type { Parameter, Property, Setting, TypeExpression } from "../declarations";
import { isCapitalised } from "../lexer/token";
import { ANGLES, ARGUMENTS, ITEMS, parseList } from "./lists";
import { parseLiteral } from "./literals";
import type { Parser } from "./parser";

export function parseType(parser: Parser): TypeExpression {
  const { text, span } = parser.name("a type");
  const isGeneric = isCapitalised(text) && parser.at("<");
  if (isGeneric && parser.peek().text === ">") {
    parser.report("unexpected-token", parser.spanOf(parser.peek()), { expected: "a type", found: "`>`" });
  }
  const types = isGeneric ? parseList(parser, ANGLES, () => parser.nested("free", parseType)) : [];
  const name = !isCapitalised(text) && parser.eat(".") ? `${text}.${parser.name("a type").text}` : text;
  return { name, arguments: types, span: parser.spanFrom(span.start) };
}

export function parseParameters(parser: Parser): Parameter[] {
  return parseList(parser, ARGUMENTS, parseParameter);
}

export function parseParameter(parser: Parser): Parameter {
  const name = parser.name("a name and its type");
  if (parser.eat(":")) return { name, type: parseType(parser), span: parser.spanFrom(name.span.start) };
  parser.report("untyped-parameter", name.span, { name: name.text });
  return { name, type: { name: "Any", arguments: [], span: parser.gap() }, span: name.span };
}

/** `[persistent, ttl(1h)]`, if it comes next. */
export function parseProperties(parser: Parser): Property[] {
  if (!parser.at("[")) return [];
  return parseList(parser, ITEMS, () => {
    const name = parser.name("a property");
    const args = parser.at("(") ? parseList(parser, ARGUMENTS, parseLiteralOrName) : [];
    return { name, arguments: args, span: parser.spanFrom(name.span.start) };
  });
}

/** `[model: small, capabilities: "a", "b"]`, if it comes next. */
export function parseSettings(parser: Parser): Setting[] {
  if (!parser.at("[")) return [];
  return parseList(parser, ITEMS, () => {
    const name = parser.name("a setting");
    parser.expect(":");
    const values = [parseLiteralOrName(parser)];
    while (parser.peek().kind === "string" && parser.eat(",")) values.push(parseLiteralOrName(parser));
    return { name, values, span: parser.spanFrom(name.span.start) };
  });
}

function parseLiteralOrName(parser: Parser): Literal | Name {
  return parseLiteral(parser) ?? { kind: "name", ...parser.name("a value") };
}
