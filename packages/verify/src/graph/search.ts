/** Breadth-first search, which gives every counterexample its shortest path. */
import type { Edge } from "@soma/lang";
import type { State, StateGraph } from "./state-graph";
import { UnusedEdges } from "./walks";

/** A path from the initial state, held from its end so that paths share what they have in common. */
export interface Trail {
  readonly state: State;
  /** The edge that entered `state`. */
  readonly edge: Edge | undefined;
  readonly previous: Trail | undefined;
  /** In states. */
  readonly length: number;
}

export type StateTest = (state: State) => boolean;

const anywhere: StateTest = () => true;
const nowhere: StateTest = () => false;

export function startOf({ initial }: StateGraph): Trail {
  return { state: initial, edge: undefined, previous: undefined, length: 1 };
}

/** `start` and its shortest continuation to each other state, nearest first; none if `start` may not be entered. */
export function trailsFrom(graph: StateGraph, start: Trail, mayEnter: StateTest = anywhere): Trail[] {
  if (!mayEnter(start.state)) return [];
  return search(graph, start, (state) => state !== start.state && mayEnter(state), nowhere);
}

/** The shortest continuation of `start`, by one or more steps, that enters a target. */
export function shortestStepsTo(
  graph: StateGraph,
  start: Trail,
  isTarget: StateTest,
  mayEnter: StateTest = anywhere,
): Trail | undefined {
  const last = search(graph, start, mayEnter, isTarget).at(-1);
  return last && last !== start && isTarget(last.state) ? last : undefined;
}

/** The state of `start` does not count as seen, so a loop can lead back to it. */
function search(graph: StateGraph, start: Trail, mayEnter: StateTest, stopsAt: StateTest): Trail[] {
  const edges = new UnusedEdges(graph);
  const seen = new Uint8Array(graph.states.size);
  const queue = [start];
  for (const trail of queue) {
    for (let step = edges.takeFrom(trail.state); step; step = edges.takeFrom(trail.state)) {
      const { to: state, edge } = step;
      if (seen[state.id]) continue;
      seen[state.id] = 1;
      if (!mayEnter(state)) continue;
      queue.push({ state, edge, previous: trail, length: trail.length + 1 });
      if (stopsAt(state)) return queue;
    }
  }
  return queue;
}

export function namesAlong(trail: Trail): string[] {
  const names: string[] = [];
  for (let at: Trail | undefined = trail; at; at = at.previous) names.push(at.state.name);
  return names.reverse();
}
