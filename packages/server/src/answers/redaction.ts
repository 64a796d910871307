/**
 * Takes the names of private handlers, and the source of guards and invariants, out of an error's message.
 * It goes by the text, since a program may catch an error and raise it again inside a message of its own.
 */
import type { Program } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";

type Replacement = readonly [text: string, replacement: string];

/** The runtime names a handler in these ways. Other text that looks so is changed too, so guessing gives no name away. */
const PRIVATE_CALL = /(?<![\w.])_\w*\(\)/g;
const PRIVATE_TARGET = /(?<=\b(?:signal|handler|found for) )'(?:\w+\.)?_\w*'/g;

export function redactorFor({ cells, machines }: Program): (message: string) => string {
  const guards = machines.flatMap(({ edges }) => edges.flatMap(({ guard }) => guard?.block.span ?? []));
  const invariants = [...cells.values()].flatMap((cell) => cell.invariants.map(({ condition }) => condition.span));
  const replacements = [
    ...guards.map(oneLineTextOf).map((source): Replacement => [`: \`${source}\` is false`, ""]),
    ...invariants.map(oneLineTextOf).flatMap((source): Replacement[] => [
      [`': ${source} — rejected`, "' — rejected"],
      [`could not be evaluated: ${source} (`, "could not be evaluated ("],
    ]),
  ].sort(([a], [b]) => b.length - a.length);
  return (message) =>
    replacements
      .reduce((text, [source, replacement]) => text.replaceAll(source, replacement), message)
      .replace(PRIVATE_CALL, "a private handler")
      .replace(PRIVATE_TARGET, "(private)");
}
