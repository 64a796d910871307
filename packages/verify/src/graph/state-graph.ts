/**
 * A machine as a graph. `* -> t` stays one object rather than becoming an edge from every state,
 * so the graph is no larger than the text that declares it.
 */
import type { Edge, Machine, Span } from "@soma/lang";
import { allStatesOf, finalStatesOf } from "@soma/lang/internal";

export interface StateGraph {
  readonly machine: Machine;
  /** By name, in source order. */
  readonly states: ReadonlyMap<string, State>;
  readonly initial: State;
  readonly wildcards: readonly Wildcard[];
  /** States, edges and `except` entries: the cost of one search. */
  readonly size: number;
}

export interface State {
  /** Its position among the states, for tables of marks. */
  readonly id: number;
  readonly name: string;
  readonly span: Span;
  readonly final: boolean;
  /** The edges that name it as their source, in source order. */
  readonly exits: Step[];
  /** The sources of the edges that enter it, wildcards apart. */
  readonly sources: State[];
  readonly wildcardsIn: Wildcard[];
  /** The wildcards that do not leave it. */
  readonly skippedBy: Wildcard[];
}

export interface Step {
  readonly to: State;
  readonly edge: Edge;
  /** Its position among the machine's edges. A run takes the first edge between two states. */
  readonly order: number;
}

interface Wildcard extends Step {
  /** The states after `except`, and the target: staying there is a stutter, not a step. */
  readonly skips: ReadonlySet<State>;
}

export function buildGraph(machine: Machine): StateGraph {
  const states = buildStates(machine);
  const stateNamed = (name: string | undefined): State => {
    const state = states.get(name ?? "");
    if (!state) throw new Error(`the machine ${machine.name} has no state ${name}`);
    return state;
  };
  const wildcards: Wildcard[] = [];
  let size = states.size + machine.edges.length;
  machine.edges.forEach((edge, order) => {
    const to = stateNamed(edge.to);
    if (edge.from === undefined) {
      wildcards.push(addWildcard({ to, edge, order }, states));
      size += edge.except.size;
    } else {
      const from = stateNamed(edge.from);
      from.exits.push({ to, edge, order });
      to.sources.push(from);
    }
  });
  return { machine, states, initial: stateNamed(machine.initial), wildcards, size };
}

export function hasExit({ wildcards }: StateGraph, { exits, skippedBy }: State): boolean {
  return exits.length > 0 || skippedBy.length < wildcards.length;
}

function buildStates(machine: Machine): Map<string, State> {
  const finals = finalStatesOf(machine);
  const states = new Map<string, State>();
  for (const [name, span] of allStatesOf(machine)) {
    const final = finals.has(name);
    states.set(name, { id: states.size, name, span, final, exits: [], sources: [], wildcardsIn: [], skippedBy: [] });
  }
  return states;
}

function addWildcard(step: Step, states: ReadonlyMap<string, State>): Wildcard {
  const skips = new Set([step.to, ...[...step.edge.except].flatMap((name) => states.get(name) ?? [])]);
  const wildcard = { ...step, skips };
  step.to.wildcardsIn.push(wildcard);
  for (const state of skips) state.skippedBy.push(wildcard);
  return wildcard;
}
