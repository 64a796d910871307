/** Every reachable state can reach a final one; in a reactive machine, which has none, the initial one. */
import type { Trail } from "../graph/search";
import type { StateGraph } from "../graph/state-graph";
import { BackwardWalk } from "../graph/walks";
import { listed } from "../listed";
import { failedAlong, type Outcome, proven } from "./outcome";

export function checkLiveness(graph: StateGraph, reachable: readonly Trail[]): Outcome {
  const finals = [...graph.states.values()].filter((state) => state.final);
  const region = reachable.map(({ state }) => state);
  const walk = new BackwardWalk(graph, region);
  walk.reaching(finals.length > 0 ? finals : [graph.initial]);
  const lost = reachable.find(({ state }) => walk.hasMissed(state));
  if (finals.length === 0) return reactiveOutcome(graph, lost);
  if (!lost) return proven("every reachable state can reach a final state");
  const names = finals.map(({ name }) => name);
  const message = `\`${lost.state.name}\` cannot reach a final state (${listed(names, "or")}); add an edge that leads to one`;
  return { ...failedAlong(lost, message), span: lost.state.span };
}

function reactiveOutcome({ initial }: StateGraph, lost: Trail | undefined): Outcome {
  const home = `\`${initial.name}\``;
  if (!lost) return proven(`the machine is reactive, and every reachable state can return to ${home}`);
  return {
    verdict: "unproven",
    message: `the machine has no final state, and \`${lost.state.name}\` cannot return to ${home}; add an edge back, or a final state`,
    span: lost.state.span,
  };
}
