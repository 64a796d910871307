/** What a bare name means: a variable, else a slot, else a variant without payload, else a state. */
import { reportForeignWord } from "../diagnostics/foreign-words";
import { type Binding, type Local, originOf, type WriteFact } from "../model/body";
import { type Cell, machineFor, type Slot } from "../model/program";
import type { Expression, Identifier, Name } from "../syntax/code";
import type { Context } from "./context";

const WRITE_FACTS: ReadonlyMap<string, WriteFact> = new Map([
  ["value", "value"],
  ["key", "key"],
  ["size", "size"],
  ["status", "status"],
  ["_slot_len", "size"],
  ["_key", "key-text"],
  ["_slot_name", "slot-name"],
]);

/** Resolves a name that is read, and reports it if it means nothing. */
export function resolveName(name: Name, context: Context): Binding | undefined {
  const local = context.scope.find(name) ?? guardInput(name, context);
  const binding = local ? localBinding(local, context) : bindingOutsideVariables(name.text, context);
  if (binding) context.tables.bindings.set(name, binding);
  else reportUndefined(name, context);
  return binding;
}

export function localBinding(local: Local, context: Context): Binding {
  const otherwise = local.mayBeUnset ? bindingOutsideVariables(local.name, context) : undefined;
  return { kind: "local", local, otherwise };
}

/** In a guard any name may turn out to be a variable of the code that calls `transition`. */
function guardInput(name: Name, { place, scope }: Context): Local | undefined {
  return place === "guard" ? scope.demand(name) : undefined;
}

export function isDefined(name: Name, context: Context): boolean {
  return (context.scope.find(name) ?? bindingOutsideVariables(name.text, context)) !== undefined;
}

function bindingOutsideVariables(name: string, context: Context): Binding | undefined {
  const slot = visibleSlot(name, context);
  if (slot) return { kind: "slot", slot };
  const fact = context.place === "invariant" ? WRITE_FACTS.get(name) : undefined;
  if (fact) return { kind: "write", fact };
  const variant = context.declarations.variants.get(name);
  if (variant?.payload.shape === "unit") return { kind: "variant", variant };
  return machineFor(context.cell, context.declarations)?.states.has(name) ? { kind: "state", state: name } : undefined;
}

function visibleSlot(name: string, { cell, slotsByName }: Context): Slot | undefined {
  return cell.slots.get(name) ?? (cell.kind === "test" ? slotsByName.get(name) : undefined);
}

/** The slot that an expression names: `slot`, or in a test cell or a rule also `Cell.slot`. */
export function namedSlot(expression: Expression, context: Context): Slot | undefined {
  if (expression.kind === "field" && (context.cell.kind === "test" || context.place === "rule")) {
    return namedCell(expression.receiver, context)?.slots.get(expression.name.text);
  }
  if (expression.kind !== "name") return undefined;
  const slot = visibleSlot(expression.text, context);
  if (!slot || isHidden(expression, context)) return undefined;
  context.tables.bindings.set(expression, { kind: "slot", slot });
  return slot;
}

export function namedCell(expression: Expression, context: Context): Cell | undefined {
  if (expression.kind !== "name") return undefined;
  const cell = context.declarations.cells.get(expression.text);
  const isVisible = cell !== undefined && (cell.kind !== "test" || cell === context.cell);
  return isVisible && !isHidden(expression, context) ? cell : undefined;
}

/** A guard's input may be absent, so it hides nothing. */
function isHidden(name: Identifier, context: Context): boolean {
  const local = context.scope.find(name);
  return local !== undefined && !isGuardInput(local);
}

export function isGuardInput(local: Local): boolean {
  const { origin, body } = originOf(local);
  return origin === "input" && body.kind === "guard";
}

function reportUndefined({ text: name, span }: Name, context: Context): void {
  const { reporter, slotsByName } = context;
  const owner = slotsByName.get(name)?.cell;
  const options = { misspelt: { word: name, candidates: namesInSight(context) } };
  if (context.place === "invariant") {
    if (!reportForeignWord(name, span, reporter)) reporter.report("invariant-unknown-name", span, { name }, options);
  } else if (owner && context.place === "rule") {
    reporter.report("rule-slot-unqualified", span, { name, cell: owner.name });
  } else if (owner) {
    reporter.report("slot-of-another-cell", span, { name, cell: owner.name });
  } else if (context.catcher === "try") {
    reporter.report("undefined-variable-in-try", span, { name }, options);
  } else if (!reportForeignWord(name, span, reporter)) {
    reporter.report("undefined-variable", span, { name }, options);
  }
}

function* namesInSight(context: Context): Iterable<string> {
  const { scope, cell, declarations } = context;
  yield* scope.names();
  yield* (cell.kind === "test" ? context.slotsByName : cell.slots).keys();
  if (context.place === "invariant") yield* WRITE_FACTS.keys();
  yield* declarations.variants.keys();
  yield* declarations.cells.keys();
  yield* machineFor(cell, declarations)?.states.keys() ?? [];
}
