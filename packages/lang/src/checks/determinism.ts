/** `[deterministic]` handlers, and everything that they call. */
import type { Builtin } from "../builtins/builtin";
import type { Reporter } from "../diagnostics/reporter";
import { type Body, builtinOf, isSlotWrite, staticTargetOf, withLambdas } from "../model/body";
import type { Handler, ResolvedProgram } from "../model/program";
import type { Span } from "../source/source-file";
import { allHandlers, type Offence } from "./check";

export function checkDeterminism(program: ResolvedProgram, reporter: Reporter): void {
  const handlers = allHandlers(program).filter(isDeterministic);
  if (handlers.length === 0) return;
  const reached = offencesReached(program);
  for (const { name, body } of handlers) {
    for (const part of withLambdas(body)) {
      for (const { action, span } of offencesOf(part)) reporter.report("deterministic-broken", span, { name, action });
      for (const { callee, span } of calleesOf(part)) {
        const offence = reached.get(callee.body);
        // A callee that is itself deterministic gets its own error, nearer to the cause.
        if (!offence || isDeterministic(callee)) continue;
        const action = `${offence.action}, as it does through \`${callee.name}\``;
        const related = [{ message: "it happens here", span: offence.span }];
        reporter.report("deterministic-broken", span, { name, action }, { related });
      }
    }
  }
}

function isDeterministic({ annotations }: Handler): boolean {
  return annotations.has("deterministic");
}

/** For each body that can reach an offence, the nearest one, by a breadth-first search from callees to callers. */
function offencesReached(program: ResolvedProgram): Map<Body, Offence> {
  const callers = new Map<Body, Body[]>(program.bodies.map((body) => [body, []]));
  const reached = new Map<Body, Offence>();
  for (const body of program.bodies) {
    for (const callee of program.effects.get(body)?.callees ?? []) callers.get(callee)?.push(body);
    const [offence] = offencesOf(body);
    if (offence) reached.set(body, offence);
  }
  // Iterating a Map visits the entries added meanwhile, so it is its own queue.
  for (const [body, offence] of reached) {
    for (const caller of callers.get(body) ?? []) if (!reached.has(caller)) reached.set(caller, offence);
  }
  return reached;
}

function calleesOf({ calls, emits }: Body): { callee: Handler; span: Span }[] {
  const called = calls.flatMap(({ node, target }) => {
    const reached = staticTargetOf(target);
    return reached?.kind === "handler" && target.kind !== "value-method"
      ? [{ callee: reached.handler, span: node.name.span }]
      : [];
  });
  const listening = emits.flatMap(({ node, listeners }) =>
    listeners.map((callee) => ({ callee, span: node.event.span })),
  );
  return [...called, ...listening];
}

function offencesOf({ calls, slotAccesses }: Body): Offence[] {
  const offences: Offence[] = [];
  for (const site of calls) {
    const builtin = builtinOf(site);
    const action = builtin && objectionTo(builtin);
    if (action) offences.push({ action: `${action} with \`${builtin.name}\``, span: site.node.name.span });
  }
  for (const { node, slot } of slotAccesses.filter(isSlotWrite)) {
    offences.push({ action: `write to the slot \`${slot.name}\``, span: node.span });
  }
  return offences;
}

function objectionTo({ name, effects }: Builtin): string | undefined {
  if (name === "next_id") return "draw an id";
  if (effects.includes("clock")) return "read the clock";
  if (effects.includes("random")) return "use randomness";
  if (effects.includes("model")) return "ask a model or a person";
  if (effects.includes("outside") || effects.includes("pushes")) return "do I/O";
  return effects.includes("dispatch") ? "run a handler by name" : undefined;
}
