/** Options that are written in place, as `map("key", value, …)`, held to their builtin's table. */

import { allowsInt, expectedOption, type OptionRule, type OptionTable } from "../builtins/options";
import { builtinArguments, literalItems } from "../cost/literals";
import type { Reporter } from "../diagnostics/reporter";
import type { CallSite } from "../model/body";
import type { ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { listed } from "./wording";

export interface WrittenOption {
  readonly key: syntax.Expression;
  readonly value: syntax.Expression;
}

/** Nothing unless the expression is a call of `map` that builds a Map. */
export function writtenOptions(options: syntax.Expression, program: ResolvedProgram): WrittenOption[] | undefined {
  return builtinArguments(options, "map", program)?.flatMap((value, index, all) => {
    const key = all[index - 1];
    return key && index % 2 === 1 ? [{ key, value }] : [];
  });
}

/** Gives the known options whose key is literal. Of two with one key, the last counts. */
export function checkOptions(
  { node }: CallSite,
  written: readonly WrittenOption[],
  table: OptionTable,
  program: ResolvedProgram,
  reporter: Reporter,
): Map<string, WrittenOption> {
  const known = new Map<string, WrittenOption>();
  const names = Object.keys(table);
  for (const { key, value } of written) {
    if (key.kind !== "string") continue;
    const name = key.value;
    const rule = names.includes(name) ? table[name] : undefined;
    if (!rule) {
      const values = { builtin: node.name.text, name, known: listed(names, names.length) };
      reporter.report("option-unknown", key.span, values, { misspelt: { word: name, candidates: names } });
    } else if (checkValue(name, value, rule, program, reporter)) {
      known.set(name, { key, value });
    }
  }
  return known;
}

/** Gives whether the value may be right. */
export function checkValue(
  name: string,
  value: syntax.Expression,
  rule: OptionRule,
  program: ResolvedProgram,
  reporter: Reporter,
): boolean {
  const isPossible = mayFit(value, rule, program);
  if (!isPossible) reporter.report("option-invalid", value.span, { name, expected: expectedOption(rule) });
  return isPossible;
}

const EVIDENT: ReadonlySet<syntax.Expression["kind"]> = new Set([
  "int",
  "float",
  "string",
  "template",
  "bool",
  "unit",
  "list",
  "lambda",
]);

/** Whether the way it is written shows its type. None of these is a Map. */
export function hasEvidentType({ kind }: syntax.Expression): boolean {
  return EVIDENT.has(kind);
}

function mayFit(value: syntax.Expression, rule: OptionRule, program: ResolvedProgram): boolean {
  switch (rule.kind) {
    case "int":
      return value.kind === "int" ? allowsInt(rule, value.value) : !hasEvidentType(value);
    case "names":
      return literalItems(value, program)?.every(mayBeString) ?? !hasEvidentType(value);
    case "callback":
      return value.kind === "string";
    case "any":
      return true;
  }
}

export function mayBeString(value: syntax.Expression): boolean {
  return value.kind === "string" || value.kind === "template" || !hasEvidentType(value);
}
