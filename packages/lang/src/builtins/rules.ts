/** The builtins that mean something particular in the rules of a `prove` section. */
import type { Builtin } from "./builtin";

/** A rule may put a cell's name before these, to read that cell's machine. */
export const MACHINE_READS: ReadonlySet<string> = new Set(["get_status", "has_state"]);

/** It exists only in rules, so it is not in the table, and its name stays free everywhere else. */
export const OLD: Builtin = {
  name: "old",
  group: "Rules",
  aliasOf: undefined,
  forms: [{ signature: "old(expression)", doc: "The expression's value on storage as it was before the commit." }],
  minArguments: 1,
  maxArguments: 1,
  effects: [],
  returns: undefined,
  native: "no",
};
