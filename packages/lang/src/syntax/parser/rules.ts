/** The `rules` section of test, property, checker, backend and builtin cells, and the `prove` section. */
import type { Identifier } from "../code";
import type { MockRule, PropertyRule, ProveRule, ProveSection, Rule } from "../declarations";
import { parseExpression } from "./expressions";
import { BRACES, NAMES, parseList, parseNames } from "./lists";
import { parseInteger, parseSignedInteger, parseText } from "./literals";
import type { Parser } from "./parser";
import { startsExpression } from "./primaries";
import { parseBlock, parseLetName, parseVariable } from "./statements";

const TEST_RULES = ["assert", "assert_fails", "let", "mock", "property"];

export function parseRule(parser: Parser): Rule | undefined {
  const { text: kind, start } = parser.token;
  if (kind === "let") {
    return { kind, name: parseLetName(parser), expression: parseExpression(parser), span: parser.spanFrom(start) };
  }
  const rest = parseAfterKeyword(parser, kind);
  if (rest) return { ...rest, span: parser.spanFrom(start) };
  parser.expected("a rule such as `assert …`, or `let _ = …` to run a step", TEST_RULES);
  return undefined;
}

type WithoutSpan<Each> = Each extends Rule ? Omit<Each, "span"> : never;

function parseAfterKeyword(parser: Parser, kind: string): WithoutSpan<Rule> | undefined {
  switch (kind) {
    case "assert":
      parser.advance();
      return { kind, expression: parseExpression(parser) };
    case "assert_fails": {
      parser.advance();
      const expression = parseExpression(parser);
      return { kind, expression, matching: parser.eat("matching") ? parseText(parser, "a string") : undefined };
    }
    case "mock":
      return parseMock(parser);
    case "property":
      return parseProperty(parser);
    case "contradicts":
    case "implies":
    case "requires":
    case "matches":
      parser.advance();
      return { kind, names: parseNames(parser, "a property") };
    case "mutex_group":
      parser.advance();
      return { kind, name: parser.name("the group's name") };
    case "native":
      parser.advance();
      return { kind, symbol: parseText(parser, "a string") };
    case "check":
      parser.advance();
      return { kind, body: parseBlock(parser) };
    default:
      return undefined;
  }
}

function parseMock(parser: Parser): WithoutSpan<MockRule> {
  parser.advance();
  const first = parser.name("the handler or builtin to mock");
  const second = parser.eat(".") ? parser.name("a handler") : undefined;
  const next = parser.peek();
  const raises = (next.kind === "string" || (startsExpression(next) && !next.startsLine)) && parser.eat("error");
  return { kind: "mock", cell: second && first, name: second ?? first, raises, expression: parseExpression(parser) };
}

function parseProperty(parser: Parser): WithoutSpan<PropertyRule> {
  parser.advance();
  const title = parseText(parser, "the property's title, in quotes");
  parser.expect("forall");
  const variable = parseVariable(parser);
  parser.expect(":");
  const type = parser.name("`Int`");
  parser.expect("in");
  const from = parseSignedInteger(parser);
  parser.expect("..");
  const to = parseSignedInteger(parser);
  const count = parser.eat("count") ? parseInteger(parser) : undefined;
  parser.expect("ensures");
  return { kind: "property", title, variable, type, from, to, count, expression: parseExpression(parser) };
}

export function parseProve(parser: Parser): ProveSection {
  const { start } = parser.advance();
  return { kind: "prove", rules: parseList(parser, BRACES, parseProveRule), span: parser.spanFrom(start) };
}

function parseProveRule(parser: Parser): ProveRule {
  const name = parser.name("the rule's name");
  parser.expect(":");
  const variables = parser.peek().kind === "word" && parser.eat("forall") ? parseQuantified(parser) : [];
  const claim = parseExpression(parser);
  const except = parser.peek().text === "[" && parser.eat("except") ? parseList(parser, NAMES, parseExcepted) : [];
  return { name, variables, claim, except, span: parser.spanFrom(name.span.start) };
}

/** `handler`, or `Cell.handler` as one dotted name. */
function parseExcepted(parser: Parser): Identifier {
  const first = parser.name("a handler");
  if (!parser.eat(".")) return first;
  return { text: `${first.text}.${parser.name("a handler").text}`, span: parser.spanFrom(first.span.start) };
}

function parseQuantified(parser: Parser): Identifier[] {
  const variables = [parseVariable(parser)];
  while (parser.eat(",")) variables.push(parseVariable(parser));
  parser.expect(":");
  return variables;
}
