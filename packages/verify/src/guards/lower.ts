/** Turns a guard's syntax into a term. What the searches do not understand becomes opaque. */

import { type Binding, type Program, type SlotAccess, textOf } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { contains } from "../code/contains";
import { isEntangled } from "../invariants/conjuncts";
import { type Calculation, calculate, type Identity, type Operation, type Scalar, type Term } from "./terms";

interface GuardContext {
  readonly program: Program;
  /** The variables that some caller of `transition` gives to the machine's guards. */
  readonly given: ReadonlySet<string>;
  readonly from: string | undefined;
  readonly to: string;
}

const OPAQUE: Operation = { kind: "opaque" };

const SIZE_FIELDS: ReadonlySet<string> = new Set(["len", "length", "size"]);

const CALCULATIONS: ReadonlyMap<string, Calculation> = new Map([
  ["abs/1", "abs"],
  ["min/2", "min"],
  ["max/2", "max"],
  ["starts_with/2", "starts_with"],
  ["ends_with/2", "ends_with"],
]);

export function lowerGuard(guard: syntax.Expression, context: GuardContext): Term {
  return isEntangled(guard) ? { kind: "opaque", operands: [], identity: Symbol() } : lower(guard, context);
}

export function readsSource(guard: syntax.Expression): boolean {
  return contains(guard, (node) => node.kind === "name" && node.text === "_from");
}

export function hasFloat(guard: syntax.Expression): boolean {
  return contains(guard, ({ kind }) => kind === "float");
}

function lower(node: syntax.Expression, context: GuardContext): Term {
  const value = constantOf(node, context);
  if (value !== undefined) return { kind: "constant", value };
  const identity = isRepeatable(node, context) ? textOf(node.span) : Symbol();
  const access = context.program.slotAccesses.get(node);
  if (access) return lowerSlotRead(access, identity, context);
  const [operation, parts] = operationOf(node, context);
  const operands = parts.map((part) => lower(part, context));
  if (node.kind === "unary" && node.operator === "-") operands.unshift({ kind: "constant", value: 0 });
  const values = operands.map((operand) => (operand.kind === "constant" ? operand.value : undefined));
  const folded =
    operation.kind === "calculate" && !values.includes(undefined)
      ? calculate(operation.calculation, values)
      : undefined;
  return folded === undefined ? { ...operation, operands, identity } : { kind: "constant", value: folded };
}

/** Any name in a guard may be a caller's variable. One that no caller has keeps its other meaning, if any. */
function meaningOf(name: syntax.Name, { program, given }: GuardContext): Binding | undefined {
  const binding = program.bindings.get(name);
  return binding?.kind === "local" && !given.has(name.text) ? (binding.otherwise ?? binding) : binding;
}

function constantOf(node: syntax.Expression, context: GuardContext): Scalar | undefined {
  if (node.kind === "int") return Number.isSafeInteger(Number(node.value)) ? Number(node.value) : node.value;
  if (node.kind === "float" || node.kind === "string" || node.kind === "bool") return node.value;
  if (node.kind === "unit") return null;
  if (node.kind !== "name") return undefined;
  if (node.text === "_from" || node.text === "_to") return node.text === "_to" ? context.to : context.from;
  const binding = meaningOf(node, context);
  if (binding?.kind === "state") return binding.state;
  return binding?.kind === "variant" ? { variant: binding.variant.name } : undefined;
}

/** Whether evaluating it twice gives one value: it calls nothing but builtins without effects. */
function isRepeatable(root: syntax.Expression, { program }: GuardContext): boolean {
  return !contains(root, (node) => {
    let target = node.kind === "call" ? program.calls.get(node)?.target : undefined;
    if (target?.kind === "value-method") target = target.otherwise;
    if (target === undefined || target.kind === "variant") return false;
    return target.kind !== "builtin" || target.builtin.effects.some((effect) => effect !== "reads-state");
  });
}

function lowerSlotRead(access: SlotAccess, identity: Identity, context: GuardContext): Term {
  const { slot, operation } = access;
  const content: Term = { kind: "slot", slot, operands: [], identity: slot.name };
  const operands = [content, ...access.arguments.map((argument) => lower(argument, context))];
  if (operation === "size") return { kind: "size", operands, identity };
  // A List is read by position and searched by value, which the model of a Map does not cover.
  if (slot.shape === "list") return { kind: "opaque", operands: [], identity };
  if (operation === "content") return content;
  if (operation === "get" || operation === "index") return { kind: "entry", operands, identity };
  return operation === "has" ? { kind: "has", operands, identity } : { kind: "opaque", operands: [], identity };
}

type Lowering = readonly [Operation, readonly syntax.Expression[]];

function operationOf(node: syntax.Expression, context: GuardContext): Lowering {
  switch (node.kind) {
    case "name":
      return [meaningOf(node, context)?.kind === "local" ? { kind: "variable", name: node.text } : OPAQUE, []];
    case "unary":
      return [node.operator === "!" ? { kind: "!" } : { kind: "calculate", calculation: "-" }, [node.operand]];
    case "binary":
      return [binaryOperation(node.operator), [node.left, node.right]];
    case "index":
      return [{ kind: "entry" }, [node.receiver, node.index]];
    case "field":
      if (SIZE_FIELDS.has(node.name.text)) return [{ kind: "size-field" }, [node.receiver]];
      return [{ kind: "entry" }, [node.receiver, { kind: "string", value: node.name.text, span: node.name.span }]];
    case "call":
      return callOperation(node, context);
    default:
      return [OPAQUE, []];
  }
}

function binaryOperation(operator: syntax.BinaryOperator): Operation {
  switch (operator) {
    case "&&":
    case "||":
    case "??":
      return { kind: operator };
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
      return { kind: "calculate", calculation: operator };
    default:
      return { kind: "compare", operator };
  }
}

function callOperation(node: syntax.Call, { program }: GuardContext): Lowering {
  const site = program.calls.get(node);
  if (!site) return [OPAQUE, []];
  const { target, arguments: parts } = site;
  const name =
    target.kind === "builtin" ? target.builtin.name : target.kind === "value-method" ? `.${target.method}` : "";
  const form = `${name}/${parts.length}`;
  const calculation = CALCULATIONS.get(form);
  if (calculation) return [{ kind: "calculate", calculation }, parts];
  if (form === "len/1") return [{ kind: "size" }, parts];
  if (form === ".get/2") return [{ kind: "entry" }, parts];
  if (form === ".has/2" || form === "contains/2") return [{ kind: "has" }, parts];
  return [form === "now/0" || form === "now_ms/0" ? { kind: "variable", name: `${name}()` } : OPAQUE, []];
}
