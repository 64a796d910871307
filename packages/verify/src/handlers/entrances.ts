/** The edges that a call of `transition` may take. A run tries only the first edge between two states. */

import type { Edge, Machine, TransitionSite } from "@soma/lang";
import { remembered } from "../collections";

/** The edges into one state that are first for some source. */
interface WaysIn {
  readonly edges: Edge[];
  readonly plain: Map<string, Edge>;
  /** Once there is a wildcard, the sources that no edge serves yet. */
  unserved: ReadonlySet<string> | undefined;
}

export class Entrances {
  readonly #machines = new Map<Machine, ReadonlyMap<string, WaysIn>>();

  takenBy({ machine, from, to }: TransitionSite): readonly Edge[] {
    const byTarget = remembered(this.#machines, machine, waysIn);
    const choose = (ways: WaysIn | undefined): readonly Edge[] => {
      if (!ways || from === undefined) return ways?.edges ?? [];
      const first =
        ways.plain.get(from) ?? ways.edges.find((edge) => edge.from === undefined && !edge.except.has(from));
      return first ? [first] : [];
    };
    return to === undefined ? [...byTarget.values()].flatMap(choose) : choose(byTarget.get(to));
  }
}

function waysIn({ edges }: Machine): Map<string, WaysIn> {
  const byTarget = new Map<string, WaysIn>();
  for (const edge of edges) {
    const ways = remembered(byTarget, edge.to, () => ({ edges: [], plain: new Map(), unserved: undefined }));
    const { plain, unserved } = ways;
    const isUnserved = (source: string): boolean => !plain.has(source) && (unserved?.has(source) ?? true);
    if (edge.from !== undefined) {
      if (!isUnserved(edge.from)) continue;
      plain.set(edge.from, edge);
    } else {
      if (unserved && ![...unserved].some((source) => isUnserved(source) && !edge.except.has(source))) continue;
      ways.unserved = new Set([...edge.except].filter(isUnserved));
    }
    ways.edges.push(edge);
  }
  return byTarget;
}

export function edgeText({ from, to }: Edge): string {
  return `${from ?? "*"} -> ${to}`;
}
