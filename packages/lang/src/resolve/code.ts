/** Walks code in evaluation order, opening scopes and resolving each name and call once. */
import type { Local } from "../model/body";
import { emptyBody } from "../model/mutable";
import type { Arm, Block, Emit, Expression, Identifier, Lambda, Name, Statement } from "../syntax/code";
import { type CodeNode, childrenOf, namesBoundBy } from "../syntax/walk";
import { resolveAssignment } from "./assignments";
import { resolveCall } from "./calls";
import type { Context } from "./context";
import { listenersOf } from "./dispatch";
import { namedSlot, resolveName } from "./names";
import { Scope } from "./scope";
import { recordAccess, recordWholeSlot, resolveSlotField } from "./slots";

export function resolveBody(parameters: readonly Identifier[], context: Context): void {
  const { scope, tables } = context;
  tables.bodies.push(scope.body);
  scope.inBlock(() => {
    for (const parameter of parameters) declare(parameter, "parameter", context);
    for (const statement of scope.body.block.statements) resolveStatement(statement, context);
  });
}

function declare(name: Identifier, origin: Local["origin"], { scope, tables }: Context): void {
  tables.locals.set(name, scope.declare(name, origin));
}

function resolveBlock(block: Block, context: Context): void {
  context.scope.inBlock(() => {
    for (const statement of block.statements) resolveStatement(statement, context);
  });
}

function resolveChildren(node: CodeNode, context: Context): void {
  for (const child of childrenOf(node) as readonly (Expression | Block | undefined)[]) {
    if (child?.kind === "block") resolveBlock(child, context);
    else if (child) resolveExpression(child, context);
  }
}

function resolveStatement(node: Statement, context: Context): void {
  if (node.kind === "assign") {
    resolveAssignment(node, context);
  } else if (node.kind === "for") {
    resolveExpression(node.source, context);
    context.scope.inBlock(() => {
      declare(node.variable, "loop", context);
      resolveBlock(node.body, context);
    });
  } else {
    resolveChildren(node, context);
    if (node.kind === "let") declare(node.name, "let", context);
    if (node.kind === "emit") recordEmit(node, context);
  }
}

export function resolveExpression(node: Expression, context: Context): void {
  if (node.kind === "name") resolveBareName(node, context);
  else if (node.kind === "call") resolveCall(node, context);
  else if (node.kind === "lambda") resolveLambda(node, context);
  else if (node.kind === "try") resolveBlock(node.body, { ...context, catcher: "try" });
  else if (node.kind === "match") {
    resolveExpression(node.subject, context);
    for (const arm of node.arms) resolveArm(arm, context);
  } else if (!resolveSlotPart(node, context)) resolveChildren(node, context);
}

function resolveBareName(node: Name, context: Context): void {
  const binding = resolveName(node, context);
  const meaning = binding?.kind === "local" ? binding.otherwise : binding;
  if (meaning?.kind === "slot") recordWholeSlot(node, meaning.slot, context);
}

/** `slot.name`, `slot[key]` and `Cell.slot`. Says whether the node is one of them. */
function resolveSlotPart(node: Expression, context: Context): boolean {
  if (node.kind !== "field" && node.kind !== "index") return false;
  const whole = namedSlot(node, context);
  if (whole) {
    recordWholeSlot(node, whole, context);
    return true;
  }
  const slot = namedSlot(node.receiver, context);
  if (!slot) return false;
  if (node.kind === "field") return resolveSlotField(node, slot, context);
  resolveExpression(node.index, context);
  recordAccess(node, slot, "index", [node.index], context);
  return true;
}

function resolveLambda(node: Lambda, context: Context): void {
  const parent = context.scope.body;
  const body = emptyBody("lambda", context.cell, node.body, parent);
  parent.lambdas.push(body);
  context.tables.lambdas.set(node, body);
  resolveBody([node.parameter], { ...context, scope: new Scope(body, context.scope) });
}

/** The alternatives of an arm share their variables; one that some alternative lacks may be unset. */
function resolveArm(arm: Arm, context: Context): void {
  const { scope, tables } = context;
  const bound = arm.patterns.map(namesBoundBy);
  const alternatives = bound.map((names) => new Set(names.map(({ text }) => text)));
  scope.inBlock(() => {
    const shared = new Map<string, Local>();
    for (const name of bound.flat()) {
      const mayBeUnset = (): boolean => alternatives.some((names) => !names.has(name.text));
      const local = shared.get(name.text) ?? scope.declare(name, "pattern", mayBeUnset());
      shared.set(name.text, local);
      tables.locals.set(name, local);
    }
    if (arm.guard) resolveExpression(arm.guard, context);
    resolveBlock(arm.body, context);
  });
}

function recordEmit(node: Emit, context: Context): void {
  const { body } = context.scope;
  const site = { node, body, listeners: listenersOf(node.event.text, context) };
  body.emits.push(site);
  context.tables.emits.set(node, site);
}
