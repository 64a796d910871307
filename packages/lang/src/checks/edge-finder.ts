/** Finds the edge between two states at a cost that does not grow with the machine. */
import type { Edge, Machine } from "../model/program";

/** The edges that enter one state, as positions in the machine's list. */
interface Entrances {
  /** The first from each state. */
  readonly plain: Map<string, number>;
  readonly wildcards: number[];
}

export class EdgeFinder {
  readonly #entrances = new Map<Machine, ReadonlyMap<string, Entrances>>();

  /** The edge that a transition takes: the first in source order. */
  find(machine: Machine, from: string, to: string): Edge | undefined {
    const { edges } = machine;
    const byTarget = this.#entrances.get(machine) ?? entrancesOf(machine);
    this.#entrances.set(machine, byTarget);
    const entrances = byTarget.get(to);
    const wildcard = entrances?.wildcards.find((position) => !edges[position]?.except.has(from));
    return edges[Math.min(entrances?.plain.get(from) ?? edges.length, wildcard ?? edges.length)];
  }
}

function entrancesOf({ edges }: Machine): Map<string, Entrances> {
  const byTarget = new Map<string, Entrances>();
  edges.forEach(({ from, to }, position) => {
    const entrances: Entrances = byTarget.get(to) ?? { plain: new Map(), wildcards: [] };
    byTarget.set(to, entrances);
    if (from === undefined) entrances.wildcards.push(position);
    else if (!entrances.plain.has(from)) entrances.plain.set(from, position);
  });
  return byTarget;
}
