/** What an assignment changes: a variable, a new body-wide variable, or an entry of a slot. */
import type { Assign } from "../syntax/code";
import { argumentsOf, recordCall } from "./calls";
import { resolveExpression } from "./code";
import type { Context } from "./context";
import { localBinding, namedSlot, resolveName } from "./names";
import { recordAccess } from "./slots";
import { builtinTarget, functionTarget } from "./targets";

export function resolveAssignment(node: Assign, context: Context): void {
  const { target, path } = node;
  for (const step of path) resolveExpression(step, context);
  if (!resolveAppend(node, context)) resolveExpression(node.value, context);
  const slot = namedSlot(target, context);
  if (slot && path.length === 0) context.reporter.report("slot-assigned-whole", target.span, { name: slot.name });
  else if (slot) recordAccess(node, slot, "assign", [], context);
  else if (path.length === 0 && node.operator === undefined) resolveWholeVariable(node, context);
  else resolvePart(node, context);
}

function resolveWholeVariable({ target }: Assign, context: Context): void {
  const { scope, tables } = context;
  // Made in a nested block, it has no value on the paths that skip the block.
  const local = scope.find(target) ?? scope.declare(target, "assignment", scope.depth > 1);
  tables.bindings.set(target, localBinding(local, context));
}

/** `x += 1` and `x.f = 1` need a variable that is already there. */
function resolvePart({ target }: Assign, context: Context): void {
  const binding = resolveName(target, context);
  if (!binding || binding.kind === "local") return;
  context.tables.bindings.delete(target);
  context.reporter.report("invalid-assignment", target.span, {});
}

/** `x = append(x, a)` means `x = push(x, a)`, although `append` is no builtin. */
function resolveAppend({ target, path, operator, value }: Assign, context: Context): boolean {
  if (value.kind !== "call" || value.name.text !== "append" || path.length > 0 || operator) return false;
  const args = argumentsOf(value);
  const [first] = args;
  const appendsToTarget = first?.kind === "name" && first.text === target.text && context.scope.find(target);
  if (!appendsToTarget || functionTarget(value.name, args.length, context)) return false;
  recordCall(value, builtinTarget("push"), args, context);
  return true;
}
