/** Effect inference: what each body does directly, joined over the call graph from the leaves up. */
import type { BuiltinEffect } from "../builtins/builtin";
import { type Body, builtinOf, isSlotWrite, outermostBody } from "../model/body";
import type { Declarations, Machine, Slot } from "../model/program";
import { buildCallGraph, callsUnknownLambda } from "./call-graph";
import { components } from "./components";
import type { Effects } from "./effects";

type CallGraph = ReadonlyMap<Body, readonly Body[]>;

/** What the members of a call cycle have in common. */
type Summary = Pick<Effects, "builtins" | "callsUnknownLambda" | "cycle">;

export function inferEffects(declarations: Declarations, bodies: readonly Body[]): Map<Body, Effects> {
  const graph = buildCallGraph(declarations, bodies);
  const summaries = new Map<Body, Summary>();
  for (const members of components(bodies, (body) => graph.get(body) ?? [])) {
    const summary = summarise(members, graph, summaries);
    for (const member of members) summaries.set(member, summary);
  }
  const someLambdaWaits = bodies.some((body) => body.kind === "lambda" && summaries.get(body)?.builtins.has("waits"));
  const effects = new Map<Body, Effects>();
  for (const [body, summary] of summaries) {
    // A test rule waits for the hordes that its calls start.
    const startsWork = body.kind === "test-rule" && summary.builtins.has("dispatch");
    const mayWait = summary.builtins.has("waits") || startsWork || (someLambdaWaits && summary.callsUnknownLambda);
    effects.set(body, new InferredEffects(body, graph, summary, mayWait && !isCheck(body)));
  }
  return effects;
}

/** Guards, invariants and rules run in the middle of a write or a commit, and never wait. */
function isCheck(body: Body): boolean {
  const { kind } = outermostBody(body);
  return kind === "guard" || kind === "invariant" || kind === "rule";
}

function summarise(members: readonly Body[], graph: CallGraph, known: ReadonlyMap<Body, Summary>): Summary {
  const builtins = new Set<BuiltinEffect>();
  let callsUnknown = false;
  let isCycle = false;
  for (const member of members) {
    for (const site of member.calls) {
      for (const effect of builtinOf(site)?.effects ?? []) builtins.add(effect);
      callsUnknown ||= callsUnknownLambda(site);
    }
    for (const callee of graph.get(member) ?? []) {
      const summary = known.get(callee);
      for (const effect of summary?.builtins ?? []) builtins.add(effect);
      // Every callee outside the component has been summarised already.
      if (summary) callsUnknown ||= summary.callsUnknownLambda;
      else isCycle = true;
    }
  }
  return { builtins, callsUnknownLambda: callsUnknown, cycle: isCycle ? members : [] };
}

/** The sets of slots and machines are gathered when first asked for: for all bodies they could be quadratic. */
class InferredEffects implements Effects {
  readonly builtins: Effects["builtins"];
  readonly callsUnknownLambda: boolean;
  readonly cycle: readonly Body[];
  #state: Pick<Effects, "reads" | "writes" | "transitions"> | undefined;

  constructor(
    private readonly body: Body,
    private readonly graph: CallGraph,
    summary: Summary,
    readonly suspends: boolean,
  ) {
    this.builtins = summary.builtins;
    this.callsUnknownLambda = summary.callsUnknownLambda;
    this.cycle = summary.cycle;
  }

  get callees(): readonly Body[] {
    return this.graph.get(this.body) ?? [];
  }

  get reads(): ReadonlySet<Slot> {
    return this.#gather().reads;
  }

  get writes(): ReadonlySet<Slot> {
    return this.#gather().writes;
  }

  get transitions(): ReadonlySet<Machine> {
    return this.#gather().transitions;
  }

  #gather(): Pick<Effects, "reads" | "writes" | "transitions"> {
    if (this.#state) return this.#state;
    const state = { reads: new Set<Slot>(), writes: new Set<Slot>(), transitions: new Set<Machine>() };
    const reached = new Set([this.body]);
    for (const body of reached) {
      for (const callee of this.graph.get(body) ?? []) reached.add(callee);
      for (const { transition } of body.calls) if (transition) state.transitions.add(transition.machine);
      for (const access of body.slotAccesses) {
        if (isSlotWrite(access)) state.writes.add(access.slot);
        if (access.operation !== "set" && access.operation !== "push") state.reads.add(access.slot);
      }
    }
    this.#state = state;
    return state;
  }
}
