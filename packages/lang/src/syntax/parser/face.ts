/** The `face` section: a cell's contract. */
import type { FaceMember, FaceSection, Given, Signature } from "../declarations";
import { parseExpression } from "./expressions";
import { BRACES, FIELDS, parseList } from "./lists";
import { parseLiteral, parseText } from "./literals";
import type { Parser } from "./parser";
import { parseParameters, parseSettings, parseType } from "./types";

export function parseFace(parser: Parser): FaceSection {
  const { start } = parser.advance();
  return { kind: "face", members: parseList(parser, BRACES, parseMember), span: parser.spanFrom(start) };
}

function parseMember(parser: Parser): FaceMember | undefined {
  const { text, start } = parser.token;
  if (text === "signal" || text === "await" || text === "tool") return parseSignature(parser, text);
  if (text === "given") return parseGiven(parser);
  if (parser.eat("promise")) {
    const claim = (parser.token.kind === "string" && parseLiteral(parser)) || parseExpression(parser);
    return { kind: "promise", claim, span: parser.spanFrom(start) };
  }
  parser.expected("`signal`, `tool`, `await`, `given` or `promise`", ["signal", "tool", "await", "given", "promise"]);
  return undefined;
}

function parseSignature(parser: Parser, kind: Signature["kind"]): Signature {
  const { start } = parser.advance();
  const name = parser.name("a handler's name");
  const parameters = parseParameters(parser);
  const returns = parser.eat("->") ? parseType(parser) : undefined;
  const settings = kind === "tool" ? parseSettings(parser) : [];
  const description = kind === "tool" && parser.token.kind === "string" ? parseText(parser, "a string") : undefined;
  return { kind, name, parameters, returns, settings, description, span: parser.spanFrom(start) };
}

function parseGiven(parser: Parser): Given {
  const { start } = parser.advance();
  const name = parser.name("a name");
  parser.expect(":");
  const type = parseType(parser);
  const conditions = parser.eat("where") ? parseList(parser, FIELDS, parseExpression) : [];
  return { kind: "given", name, type, conditions, span: parser.spanFrom(start) };
}
