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
  readonly counterexample?: PathCounterexample | CallsCounterexample;
  /** For a proof by the solver, what it took for granted about storage. */
  readonly assumes?: readonly string[];
}

export interface PathCounterexample {
  /** States from the initial one on, each with an edge to the next. */
  readonly path: readonly string[];
  /** The last state has an edge to this one, which closes a loop at its last place in `path`. */
  readonly loopsTo?: string;
}

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** A run from empty storage, which has been replayed. */
export interface CallsCounterexample {
  /** In the order in which they start. A tick is named as `Cell.every 5s`. */
  readonly calls: readonly { readonly handler: string; readonly args: readonly Json[] }[];
  /** The run as Soma text, with what the world outside did during each call. */
  readonly steps: readonly string[];
  /** A `cell test` that fails until the bug is gone, if a test can make the run. */
  readonly test?: string;
}
