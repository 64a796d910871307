/** What a call of `transition` names, and which of the caller's variables its guards will read. */
import type { Local, TransitionSite } from "../model/body";
import { type Machine, machineFor } from "../model/program";
import type { Call, Expression } from "../syntax/code";
import type { Context } from "./context";

/** The names that guards read, by the state their edge enters; under `undefined`, those of all guards. */
export type GuardVariables = ReadonlyMap<string | undefined, ReadonlySet<string>>;

/** The guards must have been resolved. */
export function guardVariablesOf(machine: Machine): GuardVariables {
  const variables = new Map<string | undefined, Set<string>>();
  for (const { to, guard } of machine.edges) {
    for (const { name } of guard?.inputs ?? []) {
      for (const key of [to, undefined]) variables.set(key, (variables.get(key) ?? new Set<string>()).add(name));
    }
  }
  return variables;
}

export function transitionSite(node: Call, args: readonly Expression[], context: Context): TransitionSite | undefined {
  const machine = machineFor(context.cell, context.declarations);
  if (!machine || args.length < 2 || args.length > 3) return undefined;
  const from = args.length === 3 ? literalState(args[1], context) : undefined;
  const to = literalState(args.at(-1), context);
  const guardInputs = new Map<string, Local>();
  for (const text of context.guardVariables.get(machine)?.get(to) ?? []) {
    const local = context.scope.find({ text, span: node.name.span });
    if (local) guardInputs.set(text, local);
  }
  return { machine, from, to, guardInputs };
}

function literalState(expression: Expression | undefined, { tables }: Context): string | undefined {
  if (expression?.kind === "string") return expression.value;
  const binding = expression?.kind === "name" ? tables.bindings.get(expression) : undefined;
  if (binding?.kind === "variant") return binding.variant.name;
  return binding?.kind === "state" ? binding.state : undefined;
}
