/** Where a transaction can begin. Test cells are no part of the program, and have none. */
import { type Body, type Cell, type Handler, type Program, type Span, textOf } from "@soma/lang";
import { staticTargetOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";

/** A handler, a timer, or the statements of a `runtime` section. */
export interface Routine {
  /** A handler's name, or such as `every 5s`. */
  readonly name: string;
  readonly span: Span;
  readonly body: Body;
  readonly handler: Handler | undefined;
  /** Whether it runs in steps when it is the entry point. */
  readonly isTask: boolean;
}

export function isPublic({ name }: Pick<Routine, "name">): boolean {
  return !name.startsWith("_");
}

export function programCells({ cells }: Program): Cell[] {
  return [...cells.values()].filter(({ kind }) => kind !== "test");
}

/** Private handlers too: `soma run` and a library's caller can start any of them. */
export function routinesOf({ handlers, timers, wiring }: Cell): Routine[] {
  const routine = (name: string, span: Span, body: Body, marks: readonly syntax.Identifier[], handler?: Handler) => ({
    name,
    span,
    body,
    handler,
    isTask: marks.some(({ text }) => text === "task"),
  });
  return [
    ...[...handlers.values()].map((handler) => {
      const { name, annotations } = handler.syntax;
      return routine(handler.name, name.span, handler.body, annotations, handler);
    }),
    ...timers.map(({ syntax: { kind, period, annotations }, body }) =>
      routine(`${kind} ${textOf(period.span)}`, period.span, body, annotations),
    ),
    ...(wiring ? [routine("runtime", wiring.block.span, wiring, [])] : []),
  ];
}

/**
 * What a running program starts by itself or for a client: public handlers (hooks and listeners are among them),
 * timers, `runtime` sections, and the private handlers that are tools, voters, or a horde's tasks and callbacks.
 */
export function entryPointsOf(program: Program): Routine[] {
  const dispatched = new Set<Handler>();
  for (const { target, dispatches, body } of program.calls.values()) {
    const reached = staticTargetOf(target);
    if (body.cell.kind === "test" || reached?.kind !== "builtin" || reached.builtin.name === "delegate") continue;
    for (const handler of dispatches) dispatched.add(handler);
  }
  return programCells(program)
    .flatMap(routinesOf)
    .filter(({ handler }) => !handler || isPublic(handler) || dispatched.has(handler));
}
