/** The `state` section. */
import type { Identifier } from "../code";
import type { EdgeDeclaration, MachineSection } from "../declarations";
import { parseExpression } from "./expressions";
import { BRACES, parseList, parseNames } from "./lists";
import type { Parser } from "./parser";
import { parseBlock } from "./statements";
import { parseProperties } from "./types";

export function parseMachine(parser: Parser): MachineSection {
  const { start } = parser.advance();
  const name = parser.name("the machine's name");
  const type = parser.eat(":") ? parser.name("the type of its states") : undefined;
  const properties = parseProperties(parser);
  const initials: Identifier[] = [];
  const finalLists: Identifier[][] = [];
  const edges: EdgeDeclaration[] = [];
  parseList(parser, BRACES, () => {
    if (eatSetting(parser, "initial")) initials.push(parser.name("a state"));
    else if (eatSetting(parser, "final"))
      finalLists.push(parser.at("[") ? parseNames(parser, "a state") : [parser.name("a state")]);
    else parseChain(parser, edges);
    return undefined;
  });
  const finals = finalLists.length > 0 ? finalLists.flat() : undefined;
  return { kind: "machine", name, type, properties, initials, finals, edges, span: parser.spanFrom(start) };
}

/** Takes `word:`. Followed by anything else, the word is a state. */
function eatSetting(parser: Parser, word: string): boolean {
  if (!parser.at(word) || ![":", "="].includes(parser.peek().text)) return false;
  parser.advance();
  const separator = parser.advance();
  if (separator.text === "=") parser.report("initial-without-colon", parser.spanOf(separator), { word });
  return true;
}

/** Adds the edges of `a -> b -> c`, of which only the first edge can have `except` or a guard. */
function parseChain(parser: Parser, edges: EdgeDeclaration[]): void {
  const { start } = parser.token;
  const from = parser.eat("*") ? undefined : parser.name("an edge such as `open -> closed`");
  if (!parser.expect("->")) return;
  let to = parser.name("a state");
  const except = parseExcept(parser);
  const { guard, effect } = parseEdgeBody(parser);
  edges.push({ from, to, except, guard, effect, span: parser.spanFrom(start) });
  while (parser.eat("->")) {
    const source = to;
    to = parser.name("a state");
    const span = parser.spanFrom(source.span.start);
    edges.push({ from: source, to, except: [], guard: undefined, effect: undefined, span });
  }
  if (atClause(parser, "when") || atClause(parser, "if")) {
    parser.fail("guard-without-block", parser.spanOf(parser.token), { word: parser.token.text });
  }
}

/** Whether `word` continues this edge, rather than being the state that starts the next. */
function atClause(parser: Parser, word: string): boolean {
  return parser.at(word) && parser.peek().text !== "->";
}

function parseExcept(parser: Parser): Identifier[] {
  if (!atClause(parser, "except")) return [];
  parser.advance();
  if (parser.at("[")) return parseNames(parser, "a state");
  const states = [parser.name("a state")];
  while (parser.eat(",")) states.push(parser.name("a state"));
  return states;
}

/** A second guard is refused, since it would silently replace the first. */
function parseEdgeBody(parser: Parser): Pick<EdgeDeclaration, "guard" | "effect"> {
  let guard: EdgeDeclaration["guard"];
  let effect: EdgeDeclaration["effect"];
  if (!parser.at("{")) return { guard, effect };
  parseList(parser, BRACES, () => {
    if (parser.eat("effect")) {
      effect = parseBlock(parser);
    } else if (guard === undefined && parser.eat("guard")) {
      parser.expect("{");
      guard = parseExpression(parser);
      parser.expect("}");
    } else {
      parser.expected("one `guard { … }`", ["guard", "effect"]);
    }
    return undefined;
  });
  return { guard, effect };
}
