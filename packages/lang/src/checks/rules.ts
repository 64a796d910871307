/** What the rules of a `prove` section may look like. What they may not do is in `purity.ts`. */
import { MACHINE_READS, OLD } from "../builtins/rules";
import type { Reporter } from "../diagnostics/reporter";
import { builtinOf, type Local, originOf } from "../model/body";
import type { ResolvedProgram, Rule } from "../model/program";
import type * as syntax from "../syntax/tree";
import { type CodeNode, walk } from "../syntax/walk";
import { localOf, runningCells } from "./check";
import { reportRepeats } from "./duplicates";

const NEVER_BOOL: ReadonlySet<string> = new Set("int float string template list record unit + - * / %".split(" "));

export function checkRules(program: ResolvedProgram, reporter: Reporter): void {
  const running = new Set(runningCells(program));
  for (const owner of new Set(program.rules.map(({ cell }) => cell))) {
    const names = program.rules.filter(({ cell }) => cell === owner).map(({ syntax }) => syntax.name);
    reportRepeats("duplicate-rule", names, reporter);
    if (names[0] && !running.has(owner)) reporter.report("rule-misplaced", names[0].span, { kind: owner.kind });
  }
  for (const rule of program.rules) {
    const { variables, except, claim } = rule.syntax;
    reportRepeats("duplicate-parameter", variables, reporter);
    if (rule.kind === "state" && except[0])
      reporter.report("rule-except-on-state", except[0].span, { name: rule.name });
    checkShape(claim, reporter);
    checkVariables(rule, program, reporter);
  }
}

function checkShape(claim: syntax.Expression, reporter: Reporter): void {
  if (NEVER_BOOL.has(claim.kind === "binary" ? claim.operator : claim.kind)) {
    reporter.report("rule-not-a-condition", claim.span, {});
  }
  walk(claim, (node) => {
    const statement = node.kind === "block" ? node.statements.find(({ kind }) => kind !== "expression") : undefined;
    if (statement) reporter.report("rule-impure", statement.span, { action: "hold a statement" });
    if (node.kind === "binary" && node.operator === "??" && comparesNumber(node.right)) {
      reporter.report("rule-default-swallows-comparison", node.span, {});
    }
  });
}

function comparesNumber(node: syntax.Expression): boolean {
  return node.kind === "binary" && /^[<>=!]/.test(node.operator) && node.left.kind === "int";
}

/**
 * A variable ranges over all Strings. Used only in these ways, every String that is neither stored nor
 * written in the rule behaves alike, so that finitely many stand for all.
 */
function checkVariables({ body }: Rule, program: ResolvedProgram, reporter: Reporter): void {
  const allowed = new Set<CodeNode>();
  walk(body.block, (node) => {
    for (const operand of variablePlacesIn(node, program)) allowed.add(operand);
    const local = node.kind === "name" && !allowed.has(node) ? localOf(node, program) : undefined;
    if (local && !isComputed(local)) {
      reporter.report("rule-variable-misused", node.span, { name: local.name });
    }
  });
}

function variablePlacesIn(node: CodeNode, program: ResolvedProgram): readonly syntax.Expression[] {
  if (node.kind === "binary" && (node.operator === "==" || node.operator === "!=")) {
    return isStoredOrWritten(node.left, program) && isStoredOrWritten(node.right, program)
      ? [node.left, node.right]
      : [];
  }
  if (node.kind !== "call" && node.kind !== "index") return [];
  const access = program.slotAccesses.get(node);
  if (access) return access.slot.shape === "map" || access.operation === "has" ? access.arguments : [];
  if (node.kind === "index") return isStoredOrWritten(node.receiver, program) ? [node.index] : [];
  const site = program.calls.get(node);
  const [receiver, ...keys] = site?.arguments ?? [];
  if (site?.target.kind === "value-method") return receiver && isStoredOrWritten(receiver, program) ? keys : [];
  return MACHINE_READS.has(node.name.text) ? (site?.arguments ?? []) : [];
}

/** Whether every String in the value is stored, a state, a variable, or a literal of the rule. */
function isStoredOrWritten(node: syntax.Expression | undefined, program: ResolvedProgram): boolean {
  if (!node) return false;
  if (node.kind === "string" || node.kind === "unit" || program.slotAccesses.has(node)) return true;
  if (node.kind === "name") return !isComputed(localOf(node, program));
  if (node.kind === "field") return isStoredOrWritten(node.receiver, program);
  if (node.kind === "index") return node.index.kind !== "int" && isStoredOrWritten(node.receiver, program);
  if (node.kind === "binary") {
    return node.operator === "??" && isStoredOrWritten(node.left, program) && isStoredOrWritten(node.right, program);
  }
  if (node.kind !== "call") return false;
  const site = program.calls.get(node);
  if (program.machineReads.has(node) || (builtinOf(site)?.name === "map" && site?.arguments.length === 0)) return true;
  const passesOn = site?.target.kind === "value-method" || builtinOf(site) === OLD;
  return passesOn && isStoredOrWritten(site?.arguments[0], program);
}

/** A lambda's parameter or a pattern's variable may hold anything. */
function isComputed(local: Local | undefined): boolean {
  return local !== undefined && (originOf(local).body.kind !== "rule" || originOf(local).origin !== "parameter");
}
