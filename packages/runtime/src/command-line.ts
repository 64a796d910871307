/** Calls written as words, the way `soma run` takes them, and results as it prints them. */
import type { Body, Handler, Program } from "@soma/lang";
import { acceptsArguments, oneLineTextOf } from "@soma/lang/internal";
import { completeArguments, countMismatch } from "./engine/calling";
import { raise } from "./errors";
import { findHandler, noSuchHandler, publicHandlers } from "./handlers";
import { DeclaredTypes, Misfit } from "./values/declared-types";
import { display } from "./values/display";
import { argumentFromText } from "./values/from-text";
import { toJson } from "./values/json";
import { SomaMap } from "./values/map";
import { isList, type List, type Value, Variant } from "./values/value";

export interface Command {
  readonly body: Body;
  readonly arguments: List;
}

/** The first word names the handler, unless `handlerName` does or the program has an obvious one. */
export function parseCommand(program: Program, words: readonly string[], handlerName?: string): Command {
  const [first, ...rest] = words;
  const name = handlerName ?? first;
  const named = name === undefined ? undefined : findHandler(program, name);
  if (named) return commandFor(named, handlerName === undefined ? rest : words, program);
  if (handlerName !== undefined) throw noSuchHandler(program, handlerName);

  const wiring = [...program.cells.values()].find(
    (cell) => !cell.imported && cell.wiring?.block.statements.length,
  )?.wiring;
  if (wiring && words.length === 0) return { body: wiring, arguments: [] };
  const obvious = obviousHandler(program);
  // With words that the obvious handler cannot take, the first is more likely a misspelt name.
  const looksLikeAName = /^[A-Za-z_][\w.]*$/.test(first ?? "");
  if (!obvious || (looksLikeAName && !acceptsArguments(obvious, words.length))) throw noSuchHandler(program, first);
  return commandFor(obvious, words, program);
}

function obviousHandler(program: Program): Handler | undefined {
  const [only, ...others] = publicHandlers(program);
  return findHandler(program, "main") ?? findHandler(program, "run") ?? (others.length === 0 ? only : undefined);
}

function commandFor(handler: Handler, words: readonly string[], program: Program): Command {
  const { parameters } = handler.syntax;
  if (!acceptsArguments(handler, words.length)) {
    const usage = `${handler.name}(${parameters.map(({ span }) => oneLineTextOf(span)).join(", ")})`;
    raise(
      "type",
      `${countMismatch(handler.name, handler.requiredArguments, parameters.length, words.length)}: ${usage}`,
    );
  }
  const context = { types: new DeclaredTypes(program), variants: program.variants };
  const values = parameters.slice(0, words.length).map(({ name, type }, index) => {
    const value = argumentFromText(words[index] ?? "", type, context);
    return value instanceof Misfit
      ? raise("type", `${handler.name}(): parameter '${name.text}' ${value.problem}`)
      : value;
  });
  const args = completeArguments(handler, values);
  return { body: handler.body, arguments: handler.name === "request" ? asRequest(handler, args, words.length) : args };
}

/** `request GET "/p?x=1"` gets the decoded path and the query, as it would from a server. */
function asRequest({ syntax }: Handler, args: List, given: number): List {
  const target = args[1];
  if (typeof target !== "string") return args;
  const [path = "", ...query] = target.split("?");
  const queryAt = syntax.parameters.findIndex(({ name }, index) => index > 2 && name.text !== "headers");
  const decoded = args.with(1, decodePath(path));
  return queryAt < given ? decoded : decoded.with(queryAt, SomaMap.from(new URLSearchParams(query.join("?"))));
}

/** An escaped slash, and escapes that are not UTF-8, stay as written. */
export function decodePath(path: string): string {
  if (!path.includes("%")) return path;
  return path.replace(/(?:%(?!2f)[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** Nothing for `()`, the text of a scalar, and one line of JSON for the rest. */
export function resultText(value: Value): string | undefined {
  if (value === null) return undefined;
  const isStructured = isList(value) || value instanceof SomaMap || value instanceof Variant;
  return isStructured ? resultJson(value) : display(value);
}

export function resultJson(value: Value): string {
  return toJson(value, { spaced: true });
}
