/** Every declared state can be reached. */
import type { Trail } from "../graph/search";
import type { StateGraph } from "../graph/state-graph";
import { listed } from "../listed";
import { type Claim, rulesOut } from "./claims";
import { type Outcome, proven } from "./outcome";

/** A state that `never` or `always` rules out is exempt, or such a claim could not pass together with this check. */
export function checkReachability(graph: StateGraph, reachable: readonly Trail[], claims: readonly Claim[]): Outcome {
  const reached = new Uint8Array(graph.states.size);
  for (const { state } of reachable) reached[state.id] = 1;
  const unreached = [...graph.states.values()].filter(({ id }) => !reached[id]);
  const exempting = claims.filter(({ subject }) => subject === undefined);
  const missing = unreached.filter(({ name }) => !exempting.some((claim) => rulesOut(claim, name)));
  const start = `\`${graph.initial.name}\``;
  if (!missing[0]) {
    return proven(`every state ${unreached.length > 0 ? "that is not ruled out " : ""}can be reached from ${start}`);
  }
  const names = missing.map(({ name }) => name);
  const them = missing.length === 1 ? "it" : "them";
  return {
    verdict: "failed",
    message: `${listed(names, "and")} cannot be reached from ${start}; add an edge to ${them}, or remove ${them}`,
    span: missing[0].span,
  };
}
