/** A file to its syntax tree. Any text gives a tree. */
import type { Reporter } from "../diagnostics/reporter";
import type { SourceFile } from "../source/source-file";
import type { CellDeclaration, Module, Protocol, Use } from "./declarations";
import { lex } from "./lexer/lexer";
import { wholeFile } from "./lexer/mapped-text";
import { parseCell } from "./parser/cells";
import { BRACES, parseList, skipGroup, TUPLE } from "./parser/lists";
import { parseText } from "./parser/literals";
import { Parser } from "./parser/parser";
import type { Punctuation } from "./punctuation";

export interface Parsed {
  readonly module: Module;
  /** The offsets at which the tree lacks something; what is said about code near them would be noise. */
  readonly damage: readonly number[];
}

export function parse(file: SourceFile, reporter: Reporter, punctuation?: Punctuation): Parsed {
  const lexed = lex(wholeFile(file.text), file, reporter);
  const holeBudget = 1_000_000 + 16 * file.text.length;
  const parser = new Parser(lexed, file, reporter, { depth: 0, peak: 0, holeBudget, exceeded: false }, punctuation);
  const uses: Use[] = [];
  const cells: CellDeclaration[] = [];
  const protocols: Protocol[] = [];
  while (!parser.atEnd) {
    if (parser.at("use") || parser.at("cell")) parser.lost = false;
    if (parser.at("use")) uses.push(parseUse(parser, cells.length + protocols.length > 0));
    else if (parser.at("cell")) cells.push(parseCell(parser));
    else if (parser.at("protocol")) protocols.push(parseProtocol(parser));
    else skipStrayText(parser);
  }
  return { module: { file, uses, cells, protocols, comments: lexed.comments }, damage: parser.damage };
}

function skipStrayText(parser: Parser): void {
  if (!parser.lost) parser.expected("`cell Name { … }`", ["cell", "use", "protocol"]);
  skipGroup(parser);
}

function parseUse(parser: Parser, isLate: boolean): Use {
  const keyword = parser.advance();
  if (isLate) parser.report("misplaced-use", parser.spanOf(keyword), {});
  const quoted = parser.token.kind === "string";
  const segments = [quoted ? parseText(parser, "a path") : parser.name("a name or a quoted path").text];
  while (!quoted && (parser.eat(".") || parser.eat("/") || (parser.eat(":") && parser.expect(":")))) {
    segments.push(parser.name("a name").text);
  }
  return { segments, quoted, span: parser.spanFrom(keyword.start) };
}

function parseProtocol(parser: Parser): Protocol {
  const { start } = parser.advance();
  const name = parser.name("the protocol's name");
  const roles: Protocol["roles"][number][] = [];
  const messages = parseList(parser, BRACES, () => {
    if (parser.peek().text !== ":" || !parser.eat("roles")) return parseMessage(parser);
    parser.advance();
    while (parser.peek().text === "=" && !parser.lost) {
      const role = parser.name("a role");
      parser.expect("=");
      roles.push({ name: role, cell: parser.name("a cell") });
      if (!parser.eat(",")) break;
    }
    return undefined;
  });
  return { name, roles, messages, span: parser.spanFrom(start) };
}

function parseMessage(parser: Parser): Protocol["messages"][number] {
  const from = parser.name("`roles:` or a message such as `a -> b: name()`");
  parser.expect("->");
  const to = parser.name("a role");
  parser.expect(":");
  const name = parser.name("the message's name");
  const fields = parseList(parser, TUPLE, () => ({
    name: parser.name("a field"),
    type: parser.eat(":") ? parser.name("a type") : undefined,
  }));
  return { from, to, name, fields };
}
