/** Cells, and the sections that need no file of their own. */
import { FUNCTION_KEYWORDS } from "../../diagnostics/foreign-words";
import { textOf } from "../../source/source-file";
import type { Expression, Identifier } from "../code";
import type * as syntax from "../declarations";
import { isCapitalised } from "../lexer/token";
import { parseExpression } from "./expressions";
import { parseFace } from "./face";
import { ANGLES, atCell, BRACES, FIELDS, parseList, parseNames, TUPLE } from "./lists";
import { parseMachine } from "./machines";
import type { Parser } from "./parser";
import { parseResources } from "./resources";
import { parseProve, parseRule } from "./rules";
import { parseBlock, parseStatement } from "./statements";
import { parseParameter, parseParameters, parseProperties, parseSettings, parseType } from "./types";

const CELL_KINDS: readonly syntax.CellKind[] = ["agent", "type", "test", "property", "checker", "backend", "builtin"];

const SECTIONS = new Map<string, (parser: Parser) => syntax.Section>([
  ["on", parseHandler],
  ["face", parseFace],
  ["memory", parseMemory],
  ["state", parseMachine],
  ["every", (parser) => parseTimer(parser, "every")],
  ["after", (parser) => parseTimer(parser, "after")],
  ["cost", (parser) => parseResources(parser, "cost")],
  ["scale", (parser) => parseResources(parser, "scale")],
  ["variants", parseVariants],
  ["prove", parseProve],
  ["interior", parseInterior],
  ["runtime", parseRuntime],
  ["rules", parseRules],
  ["assert", parseLoneRule],
  ["property", parseLoneRule],
]);

export function parseCell(parser: Parser): syntax.CellDeclaration {
  const { start } = parser.advance();
  const keyword = parser.peek().text === "{" ? undefined : CELL_KINDS.find((kind) => parser.eat(kind));
  const kind = keyword ?? "plain";
  const name = parser.name("the cell's name");
  const attributes = kind === "agent" ? parseSettings(parser) : [];
  const isGeneric = kind === "type" && parser.at("<");
  const typeParameters = isGeneric ? parseList(parser, ANGLES, () => parser.name("a type parameter")) : [];
  const sections = parseList(parser, BRACES, parseSection, atCell);
  return { kind, name, attributes, typeParameters, sections, span: parser.spanFrom(start) };
}

function parseSection(parser: Parser): syntax.Section | undefined {
  const { token } = parser;
  const parse = SECTIONS.get(token.text);
  if (parse) return parse(parser);
  if (FUNCTION_KEYWORDS.has(token.text) && parser.peek(2).text === "(") {
    parser.report("foreign-function", parser.spanOf(token), { word: token.text });
    return parseHandler(parser);
  }
  parser.expected("a section such as `on`, `memory`, `state` or `rules`", SECTIONS.keys());
  return undefined;
}

function parseHandler(parser: Parser): syntax.HandlerSection {
  const { start } = parser.advance();
  const name = parser.name("the handler's name");
  const parameters = parseParameters(parser);
  for (const parameter of parameters) parser.asVariable(parameter.name);
  if (parser.at("->") || (parser.at(":") && !parser.peek().startsLine)) {
    const arrow = parser.advance();
    const type = textOf(parseType(parser).span);
    parser.report("handler-return-type", parser.spanFrom(arrow.start), { name: name.text, type });
  }
  const annotations = parseAnnotations(parser);
  return { kind: "handler", name, parameters, annotations, body: parseBlock(parser), span: parser.spanFrom(start) };
}

function parseAnnotations(parser: Parser): Identifier[] {
  return parser.at("[") ? parseNames(parser, "an annotation") : [];
}

function parseTimer(parser: Parser, kind: syntax.TimerSection["kind"]): syntax.TimerSection {
  const { start } = parser.advance();
  const { token } = parser;
  const milliseconds = token.kind === "duration" ? token.value : token.kind === "int" ? token.value * 1000n : undefined;
  if (milliseconds === undefined) parser.expected("a period such as `30s`");
  else parser.advance();
  const period = { milliseconds: milliseconds ?? 0n, span: parser.spanOf(token) };
  return {
    kind,
    period,
    annotations: parseAnnotations(parser),
    body: parseBlock(parser),
    span: parser.spanFrom(start),
  };
}

function parseMemory(parser: Parser): syntax.MemorySection {
  const { start } = parser.advance();
  const invariants: Expression[] = [];
  const slots = parseList(parser, BRACES, () => {
    if (parser.peek().text === ":" || !parser.eat("invariant")) return parseSlot(parser);
    invariants.push(parseExpression(parser));
    return undefined;
  });
  return { kind: "memory", slots, invariants, span: parser.spanFrom(start) };
}

function parseSlot(parser: Parser): syntax.SlotDeclaration | undefined {
  if (parser.peek().text !== ":") {
    parser.expected("a slot such as `totals: Map<String, Int>`, or an `invariant`", ["invariant"]);
    return undefined;
  }
  const name = parser.name("the slot's name");
  parser.expect(":");
  return { name, type: parseType(parser), properties: parseProperties(parser), span: parser.spanFrom(name.span.start) };
}

function parseVariants(parser: Parser): syntax.VariantsSection {
  const { start } = parser.advance();
  return { kind: "variants", variants: parseList(parser, FIELDS, parseVariant), span: parser.spanFrom(start) };
}

function parseVariant(parser: Parser): syntax.VariantDeclaration {
  const name = parser.name("a variant");
  if (!isCapitalised(name.text)) parser.report("lower-case-variant", name.span, { name: name.text });
  let payload: syntax.VariantPayload = { shape: "unit" };
  if (parser.at("{")) payload = { shape: "named", fields: parseList(parser, FIELDS, parseParameter) };
  else if (parser.at("(")) payload = { shape: "tuple", items: parseList(parser, TUPLE, parseType) };
  return { name, payload, span: parser.spanFrom(name.span.start) };
}

function parseInterior(parser: Parser): syntax.InteriorSection {
  const { start } = parser.advance();
  const cells = parseList(parser, BRACES, parseInteriorCell, () => false);
  return { kind: "interior", cells, span: parser.spanFrom(start) };
}

function parseInteriorCell(parser: Parser): syntax.CellDeclaration | undefined {
  if (parser.at("cell")) return parser.nested("free", parseCell);
  parser.expected("`cell`");
  return undefined;
}

function parseRuntime(parser: Parser): syntax.RuntimeSection {
  const { start } = parser.advance();
  const starts: Identifier[] = [];
  const connections: syntax.RuntimeSection["connections"][number][] = [];
  const statements = parseList(parser, BRACES, () => {
    const isWiring = parser.peek().kind === "word";
    if (isWiring && parser.eat("start")) starts.push(parser.name("a cell"));
    else if (isWiring && parser.eat("connect")) connections.push(parseConnection(parser));
    else return parseStatement(parser);
    return undefined;
  });
  return { kind: "runtime", starts, connections, statements, span: parser.spanFrom(start) };
}

function parseConnection(parser: Parser): syntax.RuntimeSection["connections"][number] {
  const from = parser.name("a cell");
  parser.expect(".");
  const signal = parser.name("a signal");
  parser.expect("->");
  return { from, signal, to: parser.name("a cell") };
}

function parseRules(parser: Parser): syntax.RulesSection {
  const { start } = parser.advance();
  return { kind: "rules", rules: parseList(parser, BRACES, parseRule), span: parser.spanFrom(start) };
}

function parseLoneRule(parser: Parser): syntax.RulesSection {
  const { start } = parser.token;
  const rule = parseRule(parser);
  return { kind: "rules", rules: rule ? [rule] : [], span: parser.spanFrom(start) };
}
