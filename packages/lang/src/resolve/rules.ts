/** The rules of `prove` sections: `old(…)`, `Cell.get_status(id)`, what a rule reads, and whom it excepts. */
import { MACHINE_READS, OLD } from "../builtins/rules";
import { withLambdas } from "../model/body";
import type { Mutable } from "../model/mutable";
import { type Handler, machineFor, qualifiedName, type Rule } from "../model/program";
import type { Call, Identifier } from "../syntax/code";
import { walk } from "../syntax/walk";
import { argumentsOf, recordCall } from "./calls";
import { resolveBody } from "./code";
import type { Context } from "./context";
import { namedCell } from "./names";
import { builtinTarget } from "./targets";

export function resolveRule(declared: Rule, context: Context): void {
  const rule = declared as Mutable<Rule>;
  resolveBody(rule.syntax.variables, context);
  for (const { slotAccesses, calls } of withLambdas(rule.body)) {
    for (const { slot } of slotAccesses) rule.slots.add(slot);
    for (const { node, target } of calls) {
      const machine = context.tables.machineReads.get(node);
      if (machine) rule.machines.add(machine);
      if (target.kind === "builtin" && target.builtin === OLD) rule.kind = "step";
    }
  }
  for (const name of rule.syntax.except) {
    const handler = exceptedHandler(name, context);
    if (handler) rule.except.add(handler);
  }
}

/** Says whether the call is one that only a rule can make. */
export function resolveRuleCall(node: Call, context: Context): boolean {
  if (node.name.text === OLD.name) resolveOld(node, context);
  else if (MACHINE_READS.has(node.name.text)) resolveMachineRead(node, context);
  else return false;
  return true;
}

function resolveOld(node: Call, context: Context): void {
  const { tables, reporter } = context;
  const args = argumentsOf(node);
  recordCall(node, { kind: "builtin", builtin: OLD }, args, context);
  for (const argument of args) {
    walk(argument, (inner) => {
      const isNested = inner.kind === "call" && inner.name.text === OLD.name;
      if (isNested) reporter.report("rule-old-nested", inner.name.span, {});
      tables.past.add(inner);
      return !isNested;
    });
  }
}

function resolveMachineRead(node: Call, context: Context): void {
  const named = node.style === "method" && node.receiver ? namedCell(node.receiver, context) : undefined;
  const machine = named ? named.machine : machineFor(context.cell, context.declarations);
  if (machine) context.tables.machineReads.set(node, machine);
  else {
    const values = { cell: (named ?? context.cell).name, name: node.name.text };
    context.reporter.report("rule-without-machine", node.name.span, values);
  }
  recordCall(node, builtinTarget(node.name.text), named ? node.arguments : argumentsOf(node), context);
}

/** As in a call: `Cell.name`, else the rule's own cell's handler, else the only one of that name. */
function exceptedHandler({ text, span }: Identifier, { cell, declarations, reporter }: Context): Handler | undefined {
  const named = declarations.handlersByName.get(text.slice(text.indexOf(".") + 1)) ?? [];
  const exact = named.find(
    (handler) => qualifiedName(handler) === (text.includes(".") ? text : `${cell.name}.${text}`),
  );
  const [first, second] = exact ? [exact] : text.includes(".") ? [] : named;
  if (!first) {
    const candidates = [...declarations.handlersByName.values()].flat().flatMap((it) => [it.name, qualifiedName(it)]);
    reporter.report("rule-except-unknown", span, { name: text }, { misspelt: { word: text, candidates } });
  } else if (second) {
    reporter.report("rule-except-ambiguous", span, { first: qualifiedName(first), second: qualifiedName(second) });
  }
  return first;
}
