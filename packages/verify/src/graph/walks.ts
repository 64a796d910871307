/**
 * The two ways of following edges that every search is made of. Both stay linear with wildcards:
 * each look at a wildcard either uses something up, or is paid for by one entry of its `except` list.
 */
import type { State, StateGraph, Step } from "./state-graph";

/** Hands out each edge once. A wildcard counts as one edge, since a search need enter its target only once. */
export class UnusedEdges {
  readonly #graph: StateGraph;
  /** For each state, how far it has got through its own exits and then through the wildcards. */
  readonly #cursors: Int32Array;
  /** For each wildcard, how far to jump towards the next unused one: 0 while it is unused itself. */
  readonly #jumps: Int32Array;

  constructor(graph: StateGraph) {
    this.#graph = graph;
    this.#cursors = new Int32Array(graph.states.size);
    this.#jumps = new Int32Array(graph.wildcards.length);
  }

  takeFrom(state: State): Step | undefined {
    const { id, exits } = state;
    const cursor = this.#cursors[id] ?? 0;
    if (cursor < exits.length) {
      this.#cursors[id] = cursor + 1;
      return exits[cursor];
    }
    const { wildcards } = this.#graph;
    let at = this.#firstUnused(cursor - exits.length);
    while (wildcards[at]?.skips.has(state)) at = this.#firstUnused(at + 1);
    this.#cursors[id] = exits.length + at;
    if (at >= wildcards.length) return undefined;
    this.#jumps[at] = 1;
    return wildcards[at];
  }

  /** A union-find lookup, with path halving. */
  #firstUnused(from: number): number {
    const jumps = this.#jumps;
    let at = from;
    for (let jump = jumps[at]; jump; jump = jumps[at]) {
      const further = jump + (jumps[at + jump] ?? 0);
      jumps[at] = further;
      at += further;
    }
    return at;
  }
}

/** Walks against the edges inside one region, and never finds a state twice. */
export class BackwardWalk {
  readonly #unfound: Uint8Array;
  /** A superset of the unfound states, which each wildcard thins out. */
  #candidates: readonly State[];

  constructor(graph: StateGraph, region: readonly State[]) {
    this.#unfound = new Uint8Array(graph.states.size);
    for (const state of region) this.#unfound[state.id] = 1;
    this.#candidates = region;
  }

  hasMissed(state: State): boolean {
    return this.#unfound[state.id] === 1;
  }

  /** The states not found before that can reach one of `targets`, those included. */
  reaching(targets: readonly State[]): State[] {
    const found: State[] = [];
    const find = (state: State): void => {
      if (!this.hasMissed(state)) return;
      this.#unfound[state.id] = 0;
      found.push(state);
    };
    targets.forEach(find);
    for (const state of found) {
      state.sources.forEach(find);
      for (const { skips } of state.wildcardsIn) {
        for (const candidate of this.#candidates) if (!skips.has(candidate)) find(candidate);
        this.#candidates = this.#candidates.filter((candidate) => this.hasMissed(candidate));
      }
    }
    return found;
  }
}
