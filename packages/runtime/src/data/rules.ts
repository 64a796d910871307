/** The `prove` rules, as the audit and migrations apply them to stored data. */
import type { Machine, Program, Rule } from "@soma/lang";
import type { Engine } from "../engine/engine";
import { raise } from "../errors";
import { isPersistent } from "../state/state";
import { type DataFinding, finding } from "./findings";

export function auditRules({ program, rules }: Engine): DataFinding[] {
  return rules.violations(rulesOfStoredData(program)).map(({ rule, keys, message, isUndecided }) => {
    const extent = { count: isUndecided ? 0 : 1, examples: keys };
    return finding(isUndecided ? "unchecked_rule" : "rule", rule.cell.name, rule.name, extent, message);
  });
}

/**
 * Makes a change to a machine's instances, unless it breaks a rule for keys at which the rule held. What was broken
 * before does not stand in its way, or data that needs several repairs could get none.
 */
export function keepingRules<Result>(engine: Engine, machine: Machine, change: () => Result): Result {
  const { program, rules, transaction } = engine;
  const atRisk = rulesOfStoredData(program).filter(({ machines }) => machines.has(machine));
  const trial = transaction.mark();
  change();
  const violations = atRisk.flatMap((rule) => [...rules.violationsOf(rule)]);
  transaction.undo(trial);
  const caused = violations.find(({ rule, keys, isUndecided }) => isUndecided || rules.holdsFor(rule, keys));
  if (caused) raise("rule", `after this change, ${caused.message}; the instance is unchanged`);
  return change();
}

/** A slot that is not persistent lies in some server's memory, where it cannot be seen. No proof assumes such a rule. */
function rulesOfStoredData({ rules }: Program): Rule[] {
  return rules.filter(({ kind, slots }) => kind === "state" && [...slots].every(isPersistent));
}
