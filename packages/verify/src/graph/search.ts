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

export function startOf({ initial }: StateGraph): Trail {
  return { state: initial, edge: undefined, previous: undefined, length: 1 };
}

/** The shortest continuation of `start` to each state that one or more steps reach, nearest first. */
export function stepsFrom(graph: StateGraph, start: Trail, mayEnter: StateTest = anywhere): Trail[] {
  const edges = new UnusedEdges(graph);
  const seen = new Uint8Array(graph.states.size);
  const queue = [start];
  for (const trail of queue) {
    for (let step = edges.takeFrom(trail.state); step; step = edges.takeFrom(trail.state)) {
      const { to: state, edge } = step;
      if (seen[state.id]) continue;
      seen[state.id] = 1;
      if (mayEnter(state)) queue.push({ state, edge, previous: trail, length: trail.length + 1 });
    }
  }
  return queue.slice(1);
}

/** The same with zero or more steps: `start` comes first, unless it may not be entered itself. */
export function trailsFrom(graph: StateGraph, start: Trail, mayEnter: StateTest = anywhere): Trail[] {
  if (!mayEnter(start.state)) return [];
  return [start].concat(stepsFrom(graph, start, (state) => state !== start.state && mayEnter(state)));
}

export function namesAlong(trail: Trail): string[] {
  const names: string[] = [];
  for (let at: Trail | undefined = trail; at; at = at.previous) names.push(at.state.name);
  return names.reverse();
}
