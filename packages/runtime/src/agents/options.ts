/** The options of `think` and `horde`, held to the tables that the check holds literal ones to. */
import { allowsInt, expectedOption, type OptionRule, type OptionTable } from "@soma/lang/internal";
import { type Argument, asOptions, refuse } from "../builtins/arguments";
import { isInt, isList, type Value } from "../values/value";

interface Checked {
  int: number;
  names: readonly string[];
  callback: string;
  any: Value;
}

export type Options<Table extends OptionTable> = { readonly [Name in keyof Table]?: Checked[Table[Name]["kind"]] };

export function optionsOf<Table extends OptionTable>(builtin: string, given: Argument, table: Table): Options<Table> {
  const checked = asOptions(builtin, given, Object.keys(table))
    .entries()
    .map(([name, value]) => {
      const rule = table[name] as OptionRule;
      if (!fits(value, rule)) refuse(builtin, `the option ${name} to be ${expectedOption(rule)}`, value);
      return [name, rule.kind === "int" ? Number(value) : value];
    });
  return Object.fromEntries(checked);
}

function fits(value: Value, rule: OptionRule): boolean {
  switch (rule.kind) {
    case "int":
      return isInt(value) && allowsInt(rule, value);
    case "names":
      return isList(value) && value.every((name) => typeof name === "string");
    case "callback":
      return typeof value === "string";
    case "any":
      return true;
  }
}
