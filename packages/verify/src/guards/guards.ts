/**
 * Whether a guard can ever hold, judged by itself: for any values of the variables and stored data that it
 * reads, whatever the handlers in fact pass. Each firm answer has a proof of its own, and the rest is `unknown`.
 */

import { type Edge, type Machine, type Program, textOf } from "@soma/lang";
import { remembered } from "../collections";
import { isContradictory } from "./contradiction";
import { hasFloat, lowerGuard, readsSource } from "./lower";
import { hasWitness } from "./witness";

/** `open`: some values make it true. `closed`: none can. */
export type Outlook = "open" | "closed" | "unknown";

/** For each machine, the variables that callers of `transition` give to its guards. */
export function givenVariables({ calls }: Program): Map<Machine, Set<string>> {
  const given = new Map<Machine, Set<string>>();
  for (const { transition } of calls.values()) {
    if (!transition) continue;
    const names = remembered(given, transition.machine, () => new Set());
    for (const name of transition.guardInputs.keys()) names.add(name);
  }
  return given;
}

/** The guards of one machine. */
export class Guards {
  readonly #program: Program;
  readonly #given: ReadonlySet<string>;
  readonly #outlooks = new Map<string, Outlook>();

  constructor(program: Program, given: ReadonlySet<string> = new Set()) {
    this.#program = program;
    this.#given = given;
  }

  dependsOnSource({ syntax: { guard } }: Edge): boolean {
    return guard !== undefined && readsSource(guard);
  }

  /** For a wildcard with no particular source, `closed` means from any state. */
  outlook(edge: Edge, from: string | undefined): Outlook {
    const { guard } = edge.syntax;
    if (!guard) return "open";
    const text = textOf(guard.span);
    // Within one machine, the same text means the same thing unless it reads the edge's ends.
    const key = /_from|_to/.test(text) ? `${text}\n${this.dependsOnSource(edge) ? from : ""}\n${edge.to}` : text;
    return remembered(this.#outlooks, key, () => {
      const term = lowerGuard(guard, { program: this.#program, given: this.#given, from, to: edge.to });
      return hasWitness(term, hasFloat(guard)) ? "open" : isContradictory(term) ? "closed" : "unknown";
    });
  }
}
