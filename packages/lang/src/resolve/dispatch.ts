/** The handlers that run without being called by name: listeners, delegates, tools, and a horde's tasks. */
import { HORDE_CALLBACKS } from "../builtins/options";
import type { Handler } from "../model/program";
import { textOf as sourceOf } from "../source/source-file";
import type { Expression } from "../syntax/code";
import type { Context } from "./context";
import { isDefined, namedCell } from "./names";
import { handlerNamed } from "./targets";

/** The emitting cell listens too, unless the emitting handler is that very listener. */
export function listenersOf(event: string, { declarations, cell, scope }: Context): readonly Handler[] {
  const own = cell.handlers.get(event);
  const listeners = declarations.handlersByName.get(event) ?? [];
  const all = own && cell.kind === "test" ? [...listeners, own] : listeners;
  return all.filter((listener) => listener.body !== scope.outermost.body);
}

export function dispatchesOf(builtin: string, args: readonly Expression[], context: Context): readonly Handler[] {
  switch (builtin) {
    case "delegate":
      return matchingHandlers(textOf(args[0]), textOf(args[1]), context);
    case "think":
    case "think_json":
      return toolsOf(context);
    case "vote":
      return referencedHandlers(args[0], context);
    case "horde":
      return [...referencedHandlers(args[0], context), ...callbacksIn(args[2], context)];
    default:
      return [];
  }
}

/** The first argument of `horde` or `vote` may name a handler without quotes, and then stands for that name. */
export function quoted(expression: Expression, context: Context): Expression {
  if (!isHandlerReference(expression, context)) return expression;
  const path = expression.kind === "field" ? [expression.receiver, expression.name] : [expression];
  return { kind: "string", value: path.map(({ span }) => sourceOf(span)).join("."), span: expression.span };
}

function isHandlerReference(expression: Expression, context: Context): boolean {
  if (expression.kind === "field") return namedCell(expression.receiver, context) !== undefined;
  return (
    expression.kind === "name" &&
    !isDefined(expression, context) &&
    handlerNamed(expression.text, context) !== undefined
  );
}

function referencedHandlers(expression: Expression | undefined, context: Context): readonly Handler[] {
  const [first, second] = textOf(expression)?.split(".") ?? [];
  if (second !== undefined) return matchingHandlers(first, second, context);
  return first === undefined
    ? matchingHandlers(undefined, undefined, context)
    : [handlerNamed(first, context) ?? []].flat();
}

const CALLBACK_OPTIONS: ReadonlySet<string | undefined> = new Set(Object.keys(HORDE_CALLBACKS));

function callbacksIn(options: Expression | undefined, context: Context): readonly Handler[] {
  if (!options) return [];
  const owner = context.cell.name;
  if (options.kind !== "call" || options.name.text !== "map") return matchingHandlers(owner, undefined, context);
  return options.arguments.flatMap((value, index) => {
    const isCallback = index % 2 === 1 && CALLBACK_OPTIONS.has(textOf(options.arguments[index - 1]));
    return isCallback ? matchingHandlers(owner, textOf(value), context) : [];
  });
}

/** A name that is computed matches all. */
function matchingHandlers(cellName: string | undefined, name: string | undefined, context: Context): Handler[] {
  const { cells } = context.declarations;
  const candidates = cellName === undefined ? [...cells.values()] : [cells.get(cellName) ?? []].flat();
  return candidates
    .filter((cell) => cell.kind !== "test" || cell === context.cell)
    .flatMap((cell) => (name === undefined ? [...cell.handlers.values()] : (cell.handlers.get(name) ?? [])));
}

function toolsOf({ cell, tools }: Context): readonly Handler[] {
  const found =
    tools.get(cell) ??
    cell.face.flatMap((member) => (member.kind === "tool" ? (cell.handlers.get(member.name.text) ?? []) : []));
  tools.set(cell, found);
  return found;
}

function textOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === "string" ? expression.value : undefined;
}
