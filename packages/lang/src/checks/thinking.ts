/** Which code waits for a model. The effects cannot say, since they count a horde's tasks for whoever starts it. */
import { components } from "../effects/components";
import { type Body, builtinOf, type CallSite, isThinking, staticTargetOf } from "../model/body";
import type { Handler } from "../model/program";

/** Gives the bodies that one may run before it returns. */
export function inlineCallees(): (body: Body) => readonly Body[] {
  const known = new Map<Body, readonly Body[]>();
  return (body) => {
    const handlers = (): Handler[] => [...body.calls.flatMap(awaited), ...body.emits.flatMap((emit) => emit.listeners)];
    const callees = known.get(body) ?? [...body.lambdas, ...handlers().map((handler) => handler.body)];
    known.set(body, callees);
    return callees;
  };
}

function awaited(site: CallSite): readonly Handler[] {
  const target = staticTargetOf(site.target);
  if (target?.kind === "handler") return [target.handler];
  return builtinOf(site)?.name === "horde" ? [] : site.dispatches;
}

/** Those among `roots`, and what they call, that may think before they return. */
export function thinkersFrom(roots: readonly Body[]): ReadonlySet<Body> {
  const calleesOf = inlineCallees();
  const thinkers = new Set<Body>();
  const thinks = (body: Body): boolean => body.calls.some(isThinking) || calleesOf(body).some((it) => thinkers.has(it));
  for (const members of components(roots, calleesOf)) {
    if (members.some(thinks)) for (const member of members) thinkers.add(member);
  }
  return thinkers;
}
