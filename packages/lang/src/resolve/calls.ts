/** Resolves a call in any of its three spellings, and records it for the call graph. */
import { BUILTINS } from "../builtins/table";
import { type CallTarget, staticTargetOf } from "../model/body";
import type { Call, Expression } from "../syntax/code";
import { resolveExpression } from "./code";
import type { Context } from "./context";
import { dispatchesOf, quoted } from "./dispatch";
import { isDefined, namedCell, namedSlot } from "./names";
import { resolveRuleCall } from "./rules";
import { recordAccess, resolveSlotMethod, slotMethodsOf } from "./slots";
import {
  functionTarget,
  handlerNamed,
  methodTarget,
  qualifiedTarget,
  reportMissingFunction,
  reportMissingMethod,
} from "./targets";
import { transitionSite } from "./transitions";

export function argumentsOf({ receiver, arguments: args }: Call): readonly Expression[] {
  return receiver ? [receiver, ...args] : args;
}

export function resolveCall(node: Call, context: Context): void {
  if (context.place === "rule" && resolveRuleCall(node, context)) return;
  if (node.style === "method" && node.receiver) {
    resolveMethodCall(node, node.receiver, context);
    return;
  }
  const args = argumentsOf(node);
  const target = functionTarget(node.name, args.length, context);
  if (!target) reportMissingFunction(node.name, context);
  if (!resolveSlotLength(node, target, args, context)) recordCall(node, target, args, context);
}

function resolveMethodCall(node: Call, receiver: Expression, context: Context): void {
  const slot = namedSlot(receiver, context);
  if (slot && resolveSlotMethod(node, slot, BUILTINS.has(node.name.text), context)) {
    for (const argument of node.arguments) resolveExpression(argument, context);
    return;
  }
  const cell = slot ? undefined : namedCell(receiver, context);
  // A record type and its one variant often share a name with nothing to call: `Idle.to_string()` is the value's.
  if (cell && (cell.kind !== "type" || receiver.kind !== "name" || !isDefined(receiver, context))) {
    recordCall(node, qualifiedTarget(cell, node.name, context), node.arguments, context);
    return;
  }
  const args = argumentsOf(node);
  const target = methodTarget(node.name.text, args.length, context);
  const errorsBefore = context.reporter.errorCount;
  recordCall(node, target, args, context);
  // With a misspelt slot or cell as its receiver, the method is not the mistake.
  const isReceiverWrong = receiver.kind === "name" && !context.tables.bindings.has(receiver);
  if (target || (isReceiverWrong && context.reporter.errorCount > errorsBefore)) return;
  reportMissingMethod(node.name, slot ? slotMethodsOf(slot, context).keys() : [], context);
}

/** `len(slot)` counts the entries without reading them. */
function resolveSlotLength(
  node: Call,
  target: CallTarget | undefined,
  args: readonly Expression[],
  context: Context,
): boolean {
  const isLength = target?.kind === "builtin" && target.builtin.name === "len" && args.length === 1;
  const slot = isLength && args[0] ? namedSlot(args[0], context) : undefined;
  if (slot) recordAccess(node, slot, context.place === "invariant" ? "candidate-length" : "size", [], context);
  return slot !== undefined;
}

export function recordCall(
  node: Call,
  target: CallTarget | undefined,
  written: readonly Expression[],
  context: Context,
): void {
  const reached = staticTargetOf(target);
  const builtin = reached?.kind === "builtin" ? reached.builtin : undefined;
  const namesTask = builtin?.name === "horde" || builtin?.name === "vote";
  const args = namesTask && written[0] ? written.with(0, quoted(written[0], context)) : written;
  const takesLambda = builtin?.effects.includes("calls-lambda");
  for (const argument of args) {
    if (takesLambda && argument !== args[0]) resolveLambdaArgument(argument, context);
    else resolveExpression(argument, context);
  }
  if (!target) return;
  const { body } = context.scope;
  const transition = builtin?.name === "transition" ? transitionSite(node, args, context) : undefined;
  const dispatches = builtin ? dispatchesOf(builtin.name, args, context) : [];
  const site = { node, body, target, arguments: args, caught: context.catcher !== undefined, transition, dispatches };
  body.calls.push(site);
  context.tables.calls.set(node, site);
}

function resolveLambdaArgument(argument: Expression, context: Context): void {
  const isUnknownName = argument.kind === "name" && context.place !== "guard" && !isDefined(argument, context);
  if (isUnknownName && (BUILTINS.has(argument.text) || handlerNamed(argument.text, context))) {
    context.reporter.report("handler-as-value", argument.span, { name: argument.text });
  } else {
    resolveExpression(argument, context);
  }
}
