/** The one table of builtins, assembled from its groups in the order of the reference page. */
import type { Builtin } from "./builtin";
import { HORDES, MODELS } from "./groups/agents";
import { BUFFERS } from "./groups/buffers";
import { COLLECTIONS, LAMBDAS } from "./groups/collections";
import { CONVERSIONS } from "./groups/conversions";
import { CONSOLE, FILES } from "./groups/files";
import { MATRICES } from "./groups/matrices";
import { BITS, NUMBERS, STATISTICS } from "./groups/numbers";
import { ROWS } from "./groups/rows";
import { STATE } from "./groups/state";
import { SECRETS, STRINGS } from "./groups/strings";
import { TIME } from "./groups/time";
import { HTTP_CLIENT, RESPONSES } from "./groups/web";
import type { Group, Row } from "./row";

export const BUILTINS: ReadonlyMap<string, Builtin> = tableOf([
  CONVERSIONS,
  STRINGS,
  NUMBERS,
  BITS,
  STATISTICS,
  COLLECTIONS,
  LAMBDAS,
  ROWS,
  MATRICES,
  TIME,
  STATE,
  CONSOLE,
  FILES,
  SECRETS,
  HTTP_CLIENT,
  RESPONSES,
  MODELS,
  HORDES,
  BUFFERS,
]);

/** Builtins of the language that this implementation lacks. Calling one is a check error that says so. */
export const PLANNED_BUILTINS: ReadonlySet<string> = new Set([
  "clean_covariance",
  "drop_sampled",
  "expected_shortfall_historical",
  "impact_sqrt",
  "importance_sample_rows",
  "link",
  "regress_sgd",
  "sample_row",
  "subscribe",
  "svd_lowrank",
  "to_sampled",
  "var_gaussian",
  "var_historical",
  "ws_connect",
  "ws_send",
]);

function tableOf(groups: readonly Group[]): Map<string, Builtin> {
  const table = new Map<string, Builtin>();
  for (const { title, rows } of groups) {
    for (const row of rows) {
      const builtin = builtinOf(row, title);
      const earlier = table.get(builtin.name);
      table.set(builtin.name, earlier ? withBothForms(earlier, builtin) : builtin);
      for (const name of row[2]?.aliases ?? []) table.set(name, { ...builtin, name, aliasOf: builtin.name });
    }
  }
  return table;
}

function builtinOf(row: Row, group: string): Builtin {
  const signature = row[0];
  const open = signature.indexOf("(");
  const parameters = signature.endsWith("()") ? [] : signature.slice(open + 1, -1).split(", ");
  return {
    name: signature.slice(0, open),
    group,
    aliasOf: undefined,
    forms: [{ signature, doc: row[1] }],
    minArguments: parameters.filter(isRequired).length,
    maxArguments: signature.includes("…") ? Infinity : parameters.length,
    effects: row[2]?.effects ?? [],
    returns: row[2]?.returns,
    native: row[2]?.native ?? "no",
  };
}

function isRequired(parameter: string): boolean {
  return !parameter.endsWith("?") && !parameter.endsWith("…");
}

function withBothForms(first: Builtin, second: Builtin): Builtin {
  return {
    ...first,
    forms: [...first.forms, ...second.forms],
    minArguments: Math.min(first.minArguments, second.minArguments),
    maxArguments: Math.max(first.maxArguments, second.maxArguments),
    effects: [...new Set([...first.effects, ...second.effects])],
    returns: first.returns === second.returns ? first.returns : undefined,
    native: first.native === "no" ? second.native : first.native,
  };
}
