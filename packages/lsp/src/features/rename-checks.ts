/** Whether a rename keeps a program's meaning. It is tried, and the program is compared with what it was. */
import { locate, type Span } from "@soma/lang";
import { httpSurfaceOf } from "@soma/lang/internal";
import { basename } from "pathe";
import * as lsp from "vscode-languageserver";
import { identityOf } from "../names";
import type { Meaning } from "../names/meaning";
import type { Analysis } from "../workspace/analysis";
import { spanKeys } from "../workspace/positions";
import { GUARD_FACTS, PROPERTIES, TYPES } from "./words";

export function refusal(message: string): lsp.ResponseError {
  return new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, message);
}

export function placeOf(span: Span): string {
  const { file, line } = locate(span);
  return `${basename(file)}:${line}`;
}

export function refuseErrors({ diagnostics }: Analysis, reason: string): void {
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error) throw refusal(`${reason}: ${error.message}, at ${placeOf(error.span)}.`);
}

/** Some names mean something by their spelling alone, which no use of them in the program shows. */
export function refuseSpecialName(name: string, meaning: Meaning, analyses: readonly Analysis[]): void {
  if (builtInNamesLike(meaning).includes(name)) throw refusal(`\`${name}\` has a meaning of its own in Soma.`);
  if (meaning.kind === "handler" && analyses.some(({ program }) => program.manifest.bus.accept.includes(name))) {
    throw refusal(`Other programs may send \`${name}\`: soma.toml lists it under \`[bus] accept\`.`);
  }
}

function builtInNamesLike(meaning: Meaning): readonly string[] {
  if (meaning.kind === "variable") return GUARD_FACTS;
  if (meaning.kind !== "cell") return [];
  return meaning.cell.kind === "type" ? TYPES : meaning.cell.kind === "property" ? PROPERTIES : [];
}

export function refuseChangeOfMeaning(before: Analysis, after: Analysis, newName: string): void {
  refuseErrors(after, `With the name \`${newName}\` the program would have an error`);
  if (resolutionOf(before) !== resolutionOf(after)) {
    throw refusal(`Some name would come to mean something else: \`${newName}\` or the old name is in other use.`);
  }
  if (hooksOf(before) !== hooksOf(after)) {
    throw refusal("A server calls `request`, `ws`, `start` and `init` by name, so this would change what it runs.");
  }
}

/** Which names mean the same, and what kind of thing each call reaches, with no spelling or position in it. */
function resolutionOf({ mentions, program, files }: Analysis): string {
  const keyOf = spanKeys(files);
  const identities = mentions.all.map((mention) => identityOf(mention, keyOf));
  const numbers = new Map([...new Set(identities)].map((identity, index) => [identity, index]));
  return JSON.stringify([
    identities.map((identity) => numbers.get(identity)),
    mentions.all.map(({ meaning }) => meaning.kind),
    [...program.calls.values()].map(({ target }) => target.kind),
  ]);
}

function hooksOf({ program }: Analysis): string {
  const { request, ws, startHooks } = httpSurfaceOf(program);
  return [request, ws, ...startHooks].map((hook) => hook && program.bodies.indexOf(hook.body)).join();
}
