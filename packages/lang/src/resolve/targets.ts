/** Which function a name calls. */
import { BUILTINS, PLANNED_BUILTINS } from "../builtins/table";
import { reportForeignWord } from "../diagnostics/foreign-words";
import type { CallTarget, ValueMethod } from "../model/body";
import { acceptsArguments, type Cell, type Handler } from "../model/program";
import type { Identifier } from "../syntax/code";
import type { Context } from "./context";
import { isGuardInput } from "./names";
import { changesASlot } from "./slots";

/** By the number of arguments, the receiver included. */
const VALUE_METHODS: Readonly<Record<ValueMethod, number>> = { get: 2, has: 2, length: 1 };

/** `f(…)` and `x |> f(…)`: a variant, a lambda in a variable, an own handler, a builtin, then any handler. */
export function functionTarget(name: Identifier, count: number, context: Context): CallTarget | undefined {
  const variant = context.declarations.variants.get(name.text);
  if (variant?.payload.shape === "tuple") return { kind: "variant", variant };
  const otherwise = declaredTarget(name.text, count, context);
  const local = context.scope.find(name);
  return local && !isGuardInput(local) ? { kind: "local", local, otherwise } : otherwise;
}

function declaredTarget(name: string, count: number, context: Context): CallTarget | undefined {
  const preferred =
    context.place === "test-rule" ? fittingHandler(name, count, context) : ownHandler(name, count, context);
  return handlerTarget(preferred) ?? builtinTarget(name) ?? handlerTarget(handlerNamed(name, context));
}

/** `value.f(…)`: a method of the value, else the builtin, else a handler. */
export function methodTarget(name: string, count: number, context: Context): CallTarget | undefined {
  const fitting = fittingHandler(name, count, context);
  if (isValueMethod(name) && VALUE_METHODS[name] === count) {
    return { kind: "value-method", method: name, otherwise: handlerTarget(fitting) };
  }
  return builtinTarget(name) ?? handlerTarget(fitting ?? handlerNamed(name, context));
}

export function qualifiedTarget(cell: Cell, name: Identifier, { reporter }: Context): CallTarget | undefined {
  const handler = cell.handlers.get(name.text);
  const misspelt = { word: name.text, candidates: cell.handlers.keys() };
  if (!handler) reporter.report("undefined-handler", name.span, { cell: cell.name, name: name.text }, { misspelt });
  return handlerTarget(handler);
}

export function builtinTarget(name: string): CallTarget | undefined {
  const builtin = BUILTINS.get(name);
  return builtin && { kind: "builtin", builtin };
}

/** The current cell's, else the first declared. */
export function handlerNamed(name: string, { cell, declarations }: Context): Handler | undefined {
  return cell.handlers.get(name) ?? declarations.handlersByName.get(name)?.[0];
}

/** A rule can call no handler, so there none takes the place of a builtin or a method. */
function ownHandler(name: string, count: number, { cell, place }: Context): Handler | undefined {
  const own = place === "rule" ? undefined : cell.handlers.get(name);
  return own && acceptsArguments(own, count) ? own : undefined;
}

function fittingHandler(name: string, count: number, context: Context): Handler | undefined {
  const all = context.place === "rule" ? [] : context.declarations.handlersByName.get(name);
  return ownHandler(name, count, context) ?? all?.find((handler) => acceptsArguments(handler, count));
}

export function reportMissingFunction({ text: name, span }: Identifier, context: Context): void {
  const { reporter } = context;
  if (PLANNED_BUILTINS.has(name)) reporter.report("builtin-not-built", span, { name });
  else if (!reportForeignWord(name, span, reporter)) {
    reporter.report("undefined-function", span, { name }, { misspelt: { word: name, candidates: functions(context) } });
  }
}

/** `methods` are those of the receiver, if it is a slot. */
export function reportMissingMethod(
  { text: name, span }: Identifier,
  methods: Iterable<string>,
  context: Context,
): void {
  const { reporter } = context;
  const misspelt = { word: name, candidates: functions(context, methods) };
  if (changesASlot(name)) reporter.report("slot-method-on-value", span, { name });
  else if (PLANNED_BUILTINS.has(name)) reporter.report("builtin-not-built", span, { name });
  else reporter.report("undefined-method", span, { name }, { misspelt });
}

function* functions({ cell, declarations }: Context, first: Iterable<string> = []): Iterable<string> {
  yield* first;
  yield* cell.handlers.keys();
  yield* declarations.handlersByName.keys();
  yield* BUILTINS.keys();
  yield* declarations.variants.keys();
}

function handlerTarget(handler: Handler | undefined): CallTarget | undefined {
  return handler && { kind: "handler", handler };
}

function isValueMethod(name: string): name is ValueMethod {
  return Object.hasOwn(VALUE_METHODS, name);
}
