/** What the verifier says about a program. A finding is plain data, exactly as `soma verify --json` prints it. */
import type { Location } from "@soma/lang";

export type Verdict = "proven" | "failed" | "unproven" | "note";

/** More kinds will be added, so a switch over these needs a default. */
export type Property =
  | "reachability"
  | "deadlock_freedom"
  | "liveness"
  | "eventually"
  | "never"
  | "always"
  | "after_never"
  | "after_eventually"
  | "precedence"
  | "guard"
  | "rule";

export interface Finding {
  readonly property: Property;
  readonly verdict: Verdict;
  readonly cell: string;
  /** The state that an `after` or `before` property is about, the name of a rule, or else the machine's name. */
  readonly subject: string;
  readonly message: string;
  readonly location: Location;
  readonly counterexample?: PathCounterexample;
}

export interface PathCounterexample {
  /** States from the initial one on, each with an edge to the next. */
  readonly path: readonly string[];
  /** The last state has an edge to this one, which closes a loop at its last place in `path`. */
  readonly loopsTo?: string;
}
