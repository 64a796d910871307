/** One difference in meaning between two versions of a program. */
import type { Machine, Span } from "@soma/lang";

export type ChangeKind =
  | "state_added"
  | "state_removed"
  | "edge_added"
  | "edge_removed"
  | "guard_weakened"
  | "slot_removed"
  | "slot_type_changed"
  | "persistence_removed"
  | "immutable_removed"
  | "invariant_weakened"
  | "handler_exposed"
  | "signature_changed"
  | "require_removed"
  | "capability_widened"
  | "cost_raised"
  | "property_weakened"
  | "rule_weakened"
  | "test_removed"
  | "proof_lost"
  | "unparsable";

export interface Change {
  readonly kind: ChangeKind;
  /** A cell, one of its parts as `Cell.name`, or a file. With `detail` after it, it makes a sentence. */
  readonly subject: string;
  readonly detail: string;
  /** Where to look in each version, as far as that version has a place for it. */
  readonly before?: Span | undefined;
  readonly after?: Span | undefined;
  /** For a change of a machine that still exists: that machine, and what is new in it. */
  readonly picture?: { readonly machine: Machine; readonly state?: string; readonly edge?: readonly [string, string] };
}
