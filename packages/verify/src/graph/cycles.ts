/** Which states lie on a cycle, by Kosaraju's two passes for strongly connected components, without recursion. */
import type { State, StateGraph } from "./state-graph";
import { BackwardWalk, UnusedEdges } from "./walks";

/** The states on a cycle that stays inside `region`, whose first state must reach all the others within it. */
export function statesOnCycles(graph: StateGraph, region: readonly State[]): Set<State> {
  const onCycles = new Set<State>();
  const backward = new BackwardWalk(graph, region);
  for (const state of finishingOrder(graph, region).reverse()) {
    if (!backward.hasMissed(state)) continue;
    const component = backward.reaching([state]);
    if (component.length === 1 && !state.sources.includes(state)) continue;
    for (const member of component) onCycles.add(member);
  }
  return onCycles;
}

/** The order in which a depth-first search is done with the states. */
function finishingOrder(graph: StateGraph, region: readonly State[]): State[] {
  const unvisited = new Uint8Array(graph.states.size);
  for (const state of region.slice(1)) unvisited[state.id] = 1;
  const edges = new UnusedEdges(graph);
  const finished: State[] = [];
  const stack = region.slice(0, 1);
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = edges.takeFrom(top)?.to;
    if (!next) {
      finished.push(top);
      stack.pop();
    } else if (unvisited[next.id]) {
      unvisited[next.id] = 0;
      stack.push(next);
    }
  }
  return finished;
}
