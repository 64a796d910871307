/** The bodies that each body may run directly. */
import { type Body, builtinOf, type CallSite, isSlotWrite, staticTargetOf } from "../model/body";
import { append } from "../model/mutable";
import type { Declarations, Handler, Machine, Slot } from "../model/program";
import type { Expression } from "../syntax/code";

export function buildCallGraph(declarations: Declarations, bodies: readonly Body[]): Map<Body, readonly Body[]> {
  const invariants = invariantsBySlot(declarations);
  const guards = new Map(declarations.machines.map((machine) => [machine, guardsByTarget(machine)]));
  const statusRules = new Map(declarations.machines.map((machine) => [machine, statusInvariantsOf(machine)]));
  const calleesOf = (body: Body): Body[] => {
    const callees = new Set(body.lambdas);
    for (const site of body.calls) for (const handler of handlersRunBy(site)) callees.add(handler.body);
    for (const { transition } of body.calls) {
      if (!transition) continue;
      for (const guard of guards.get(transition.machine)?.get(transition.to) ?? []) callees.add(guard);
      for (const invariant of statusRules.get(transition.machine) ?? []) callees.add(invariant);
    }
    for (const { listeners } of body.emits) for (const listener of listeners) callees.add(listener.body);
    for (const access of body.slotAccesses) {
      if (isSlotWrite(access)) for (const invariant of invariants.get(access.slot) ?? []) callees.add(invariant);
    }
    return [...callees];
  };
  return new Map(bodies.map((body) => [body, calleesOf(body)]));
}

function handlersRunBy(site: CallSite): readonly Handler[] {
  const target = staticTargetOf(site.target);
  return target?.kind === "handler" ? [target.handler] : site.dispatches;
}

/** The argument that a builtin will call, if it turns out to be a lambda. */
export function lambdaArgumentOf(site: CallSite): Expression | undefined {
  const builtin = builtinOf(site);
  if (!builtin?.effects.includes("calls-lambda")) return undefined;
  const [first, second, third] = site.arguments;
  const { name } = builtin;
  // `map("k", v)` builds a Map; only with a List and a lambda does it call anything.
  if (name === "map" && (site.arguments.length !== 2 || first?.kind === "string")) return undefined;
  const argument = name === "reduce" ? third : second;
  return argument?.kind === "string" ? undefined : argument;
}

/** Whether a call may run a lambda that is not written in the call itself. */
export function callsUnknownLambda(site: CallSite): boolean {
  const argument = lambdaArgumentOf(site);
  return site.target.kind === "local" || (argument !== undefined && argument.kind !== "lambda");
}

function invariantsBySlot({ cells }: Declarations): Map<Slot, Body[]> {
  const bySlot = new Map<Slot, Body[]>();
  for (const cell of cells.values()) {
    for (const { guards, body } of cell.invariants) for (const slot of guards) append(bySlot, slot, body);
  }
  return bySlot;
}

function statusInvariantsOf({ cell }: Machine): Body[] {
  return cell.invariants.filter(({ uses }) => uses.has("status")).map(({ body }) => body);
}

/** Under `undefined`, for a computed target, stand all of them. */
function guardsByTarget({ edges }: Machine): Map<string | undefined, Body[]> {
  const byTarget = new Map<string | undefined, Body[]>();
  for (const { to, guard } of edges) if (guard) for (const key of [to, undefined]) append(byTarget, key, guard);
  return byTarget;
}
