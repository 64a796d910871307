/** The bodies that each body may run directly. */
import { type Body, type CallSite, isSlotWrite, staticTargetOf, type TransitionSite } from "../model/body";
import { append } from "../model/mutable";
import type { Declarations, Machine, Slot } from "../model/program";
import type { Expression } from "../syntax/code";

export function buildCallGraph(declarations: Declarations, bodies: readonly Body[]): Map<Body, readonly Body[]> {
  const invariants = invariantsBySlot(declarations);
  const guards = new Map(declarations.machines.map((machine) => [machine, guardsByTarget(machine)]));
  const statusRules = new Map(declarations.machines.map((machine) => [machine, statusInvariantsOf(machine)]));
  const checksOf = ({ machine, to }: TransitionSite): Body[] => [
    ...(guards.get(machine)?.get(to) ?? []),
    ...(statusRules.get(machine) ?? []),
  ];
  const calleesOf = (body: Body): Body[] => [
    ...body.lambdas,
    ...body.calls.flatMap(handlersRunBy),
    ...body.calls.flatMap(({ transition }) => (transition ? checksOf(transition) : [])),
    ...body.emits.flatMap(({ listeners }) => listeners.map((listener) => listener.body)),
    ...body.slotAccesses.filter(isSlotWrite).flatMap(({ slot }) => invariants.get(slot) ?? []),
  ];
  return new Map(bodies.map((body) => [body, [...new Set(calleesOf(body))]]));
}

function handlersRunBy(site: CallSite): Body[] {
  const target = staticTargetOf(site.target);
  return target?.kind === "handler" ? [target.handler.body] : site.dispatches.map(({ body }) => body);
}

/** The argument that a builtin will call, if it turns out to be a lambda. */
export function lambdaArgumentOf(site: CallSite): Expression | undefined {
  const target = staticTargetOf(site.target);
  if (target?.kind !== "builtin" || !target.builtin.effects.includes("calls-lambda")) return undefined;
  const [first, second, third] = site.arguments;
  const { name } = target.builtin;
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
