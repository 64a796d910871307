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
  | "refinement"
  | "termination"
  | "think_isolation"
  | "cost"
  | "invariant"
  | "guard"
  | "rule"
  | "cross_cell"
  | "scale";

export interface Finding {
  readonly property: Property;
  readonly verdict: Verdict;
  readonly cell: string;
  /**
   * The handler whose code it is about, the state that an `after` or `before` property is about, the name of
   * a rule, or else the name of the machine, the slot or the cell.
   */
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
