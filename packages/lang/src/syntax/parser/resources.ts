/** The `cost` and `scale` sections: fixed lists of settings, each with its own kind of value. */
import type { Literal, Name } from "../code";
import type { Setting, SettingsSection } from "../declarations";
import type { Token } from "../lexer/token";
import { BRACES, parseList } from "./lists";
import { parseLiteral } from "./literals";
import type { Parser } from "./parser";

type ValueParser = (parser: Parser) => Literal | Name | undefined;

const wholeNumber = literalOf("a whole number", "int");
const sizeOrText = literalOf('a size such as `4Gi` or `"4Gi"`', "int", "string");
const CONSISTENCY_LEVELS = ["strong", "causal", "eventual"];
const SIZE_UNITS = ["Ki", "Mi", "Gi", "Ti"];

const SETTINGS: Readonly<Record<SettingsSection["kind"], ReadonlyMap<string, ValueParser>>> = {
  cost: new Map([
    ["tokens", wholeNumber],
    ["latency", literalOf("a duration such as `30s`", "duration", "int")],
    ["usd", literalOf("an amount such as `0.05`", "float", "int")],
  ]),
  scale: new Map([
    ["replicas", wholeNumber],
    ["tolerance", wholeNumber],
    ["cpu", wholeNumber],
    ["shard", (parser) => ({ kind: "name", ...parser.name("a slot") })],
    ["consistency", parseConsistency],
    ["memory", parseSize],
    ["disk", parseSize],
  ]),
};

export function parseResources(parser: Parser, kind: SettingsSection["kind"]): SettingsSection {
  const { start } = parser.advance();
  const settings = parseList(parser, BRACES, () => parseSetting(parser, SETTINGS[kind]));
  return { kind, settings, span: parser.spanFrom(start) };
}

function parseSetting(parser: Parser, known: ReadonlyMap<string, ValueParser>): Setting | undefined {
  const parseValue = known.get(parser.token.text);
  if (!parseValue) return expectOneOf(parser, [...known.keys()]);
  const name = parser.name("a setting");
  const value = parser.expect(":") ? parseValue(parser) : undefined;
  return value && { name, values: [value], span: parser.spanFrom(name.span.start) };
}

function literalOf(what: string, ...kinds: Token["kind"][]): ValueParser {
  return (parser) => {
    if (kinds.includes(parser.token.kind)) return parseLiteral(parser);
    parser.expected(what);
    return undefined;
  };
}

function parseConsistency(parser: Parser): Name | undefined {
  if (!CONSISTENCY_LEVELS.includes(parser.token.text)) return expectOneOf(parser, CONSISTENCY_LEVELS);
  return { kind: "name", ...parser.name("a consistency level") };
}

function parseSize(parser: Parser): Literal | Name | undefined {
  const size = sizeOrText(parser);
  if (size?.kind !== "int") return size;
  const unit = SIZE_UNITS.includes(parser.token.text) ? parser.advance().text : "";
  return { kind: "string", value: `${size.value}${unit}`, span: parser.spanFrom(size.span.start) };
}

function expectOneOf(parser: Parser, words: readonly string[]): undefined {
  parser.expected(`one of ${words.map((word) => `\`${word}\``).join(", ")}`, words);
  return undefined;
}
