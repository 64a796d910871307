/** What a field, an index or a method means when it is applied to a slot. */
import type { SlotAccess } from "../model/body";
import type { Slot } from "../model/program";
import type { Call, Expression, Field } from "../syntax/code";
import type { Context } from "./context";

type Operation = SlotAccess["operation"];
type Methods = ReadonlyMap<string, Operation>;

const WRITES: Methods = new Map([
  ["set", "set"],
  ["put", "set"],
  ["push", "push"],
  ["append", "push"],
  ["delete", "delete"],
  ["remove", "delete"],
]);

const MAP_METHODS: Methods = new Map([
  ...WRITES,
  ["get", "get"],
  ["has", "has"],
  ["contains", "has"],
  ["len", "size"],
  ["size", "size"],
  ["count", "size"],
  ["keys", "keys"],
  ["values", "values"],
  ["all", "values"],
  ["list", "values"],
  ["entries", "entries"],
  ["items", "entries"],
  ["backend", "backend"],
]);

const LIST_METHODS: Methods = new Map([
  ...MAP_METHODS,
  ["at", "get"],
  ["nth", "get"],
  ["first", "first"],
  ["last", "last"],
]);

/** Anything else in an invariant applies to the value being written. Writes are listed for the check to refuse. */
const INVARIANT_METHODS: Methods = new Map([
  ...WRITES,
  ["get", "get"],
  ["has", "has"],
  ["len", "size-after"],
  ["size", "size-after"],
]);

const PARAMETERS: Partial<Record<Operation, readonly string[]>> = {
  get: ["key"],
  has: ["key"],
  set: ["key", "value"],
  push: ["value"],
  delete: ["key"],
};

export function slotMethodsOf(slot: Slot, { place }: Context): Methods {
  if (place === "invariant") return INVARIANT_METHODS;
  return slot.shape === "list" ? LIST_METHODS : MAP_METHODS;
}

export function changesASlot(method: string): boolean {
  return WRITES.has(method);
}

export function recordAccess(
  node: SlotAccess["node"],
  slot: Slot,
  operation: Operation,
  args: readonly Expression[],
  { scope, tables }: Context,
): void {
  const access = { node, body: scope.body, slot, operation, arguments: args };
  scope.body.slotAccesses.push(access);
  tables.slotAccesses.set(node, access);
}

/** A slot's name on its own. */
export function recordWholeSlot(node: Expression, slot: Slot, context: Context): void {
  recordAccess(node, slot, context.place === "invariant" ? "candidate" : "content", [], context);
}

/** `slot.name`: a method without its parentheses, else the entry of that name. Says whether it is either. */
export function resolveSlotField(node: Field | Call, slot: Slot, context: Context): boolean {
  const operation = slotMethodsOf(slot, context).get(node.name.text);
  if (operation && !PARAMETERS[operation]) recordAccess(node, slot, operation, [], context);
  else if (context.place === "invariant") return false;
  else recordAccess(node, slot, "get", [{ kind: "string", value: node.name.text, span: node.name.span }], context);
  return true;
}

/** `slot.name(…)`. Says whether it is a slot method, rather than a function applied to the slot's content. */
export function resolveSlotMethod(node: Call, slot: Slot, isBuiltin: boolean, context: Context): boolean {
  const { text: name, span } = node.name;
  const count = node.arguments.length;
  const operation = slotMethodsOf(slot, context).get(name);
  if (!operation) return count === 0 && LIST_METHODS.has(name) && !isBuiltin && resolveSlotField(node, slot, context);
  const parameters = PARAMETERS[operation] ?? [];
  if (parameters.length === count) {
    recordAccess(node, slot, operation, node.arguments, context);
    return true;
  }
  // `count(p)` and `all(p)` are builtins. `push(a, b)` is one too, but would silently store nothing.
  if (isBuiltin && !changesASlot(name)) return false;
  const expected = `${parameters.length} argument${parameters.length === 1 ? "" : "s"}`;
  const values = { slot: slot.name, name, expected, count, parameters: parameters.join(", ") };
  context.reporter.report("slot-method-arguments", span, values);
  return true;
}
