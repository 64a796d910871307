/**
 * The counterexample to "eventually": a path that ends, or loops for ever, without entering a goal.
 *
 * It is the one with the fewest states, the way into a loop and the loop counted together; of two as short,
 * one that ends. No linear algorithm is known for the shortest cycle of a graph, so loops are tried one entry
 * state at a time, nearest first, within a fixed budget. That is exhaustive up to a graph size of 1,000.
 * Beyond it, the result is no longer than the shortest loop through the nearest state that is on one.
 */
import { statesOnCycles } from "./cycles";
import { type StateTest, shortestStepsTo, type Trail, trailsFrom } from "./search";
import { hasExit, type StateGraph } from "./state-graph";

interface Escape {
  readonly trail: Trail;
  /** The step from the end of `trail` back to an earlier state of it. */
  readonly loop: Trail | undefined;
}

/** States and edges to spend on comparing loops. It is a count and not a time, so the result is repeatable. */
const LOOP_BUDGET = 1_000_000;

export function shortestEscape(graph: StateGraph, start: Trail, isGoal: StateTest): Escape | undefined {
  const avoidsGoal: StateTest = (state) => !isGoal(state);
  const trails = trailsFrom(graph, start, avoidsGoal);
  const ending = trails.find(({ state }) => !hasExit(graph, state));
  const region = trails.map(({ state }) => state);
  const onCycles = statesOnCycles(graph, region);
  const entries = trails.filter(({ state }) => onCycles.has(state));
  let best: Escape | undefined = ending && { trail: ending, loop: undefined };
  for (const entry of entries.slice(0, Math.ceil(LOOP_BUDGET / graph.size))) {
    if (best && best.trail.length <= entry.length) break;
    const loop = shortestStepsTo(graph, entry, (state) => state === entry.state, avoidsGoal);
    if (loop?.previous && (!best || loop.previous.length < best.trail.length)) best = { trail: loop.previous, loop };
  }
  return best;
}
