/** The rules of calling a handler that hold whether the callee is known at load time or not. */
import type { Handler } from "@soma/lang";
import { acceptsArguments } from "@soma/lang/internal";
import { raise } from "../errors";
import { SomaMap } from "../values/map";
import type { List } from "../values/value";

export const MAX_CALL_DEPTH = 512;
export const MAX_NATIVE_CALL_DEPTH = 20_000;

/** Checks the count, and gives an empty Map to each trailing `Map` parameter that was left out. */
export function completeArguments(handler: Handler, args: List): List {
  const { parameters } = handler.syntax;
  if (!acceptsArguments(handler, args.length)) {
    raise("type", countMismatch(handler.name, handler.requiredArguments, parameters.length, args.length));
  }
  return parameters.map((_, index) => (index < args.length ? (args[index] ?? null) : new SomaMap()));
}

export function countMismatch(name: string, least: number, most: number, count: number): string {
  const range = least === most ? `${least}` : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
  return `${name}() expected ${range} argument${range.endsWith(" 1") || range === "1" ? "" : "s"}, got ${count}`;
}
