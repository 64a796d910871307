/** What running a body may do, computed once over the call graph. */
import type { BuiltinEffect } from "../builtins/builtin";
import type { Body } from "../model/body";
import type { Machine, Slot } from "../model/program";

/** Everything here is transitive. What a lambda does counts for the body that creates it. */
export interface Effects {
  readonly reads: ReadonlySet<Slot>;
  readonly writes: ReadonlySet<Slot>;
  readonly transitions: ReadonlySet<Machine>;
  /** The effects of the builtins it may call. */
  readonly builtins: ReadonlySet<BuiltinEffect>;
  /** Whether it may call a lambda that it was given, whose effects are then not among these. */
  readonly callsUnknownLambda: boolean;
  /** Whether it may wait, be it inside a lambda that it was given. */
  readonly suspends: boolean;
  /** Its direct edges in the call graph: handlers, listeners, guards, invariants and its own lambdas. */
  readonly callees: readonly Body[];
  /** The bodies on call cycles with it, itself included; empty if it is on none. */
  readonly cycle: readonly Body[];
}

/** These bodies, and all that they may run. */
export function reachedFrom(starts: readonly Body[], effects: ReadonlyMap<Body, Effects>): Set<Body> {
  const reached = new Set(starts);
  for (const body of reached) for (const callee of effects.get(body)?.callees ?? []) reached.add(callee);
  return reached;
}
