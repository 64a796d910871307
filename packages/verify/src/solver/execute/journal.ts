/** What a symbolic run leaves behind: what must be shown, what may be assumed, and what it could not model. */
import type { Body, Edge, Rule, Span } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Preference } from "../smt/script";
import type { Term } from "../smt/term";
import type { State } from "./state";

/**
 * A rule at every commit, or as a lemma: at the head of one loop, which a model's use of its tools also is.
 * A claim stands until one of its goals fails, and only a claim that stands may be assumed.
 */
export interface Claim {
  readonly rule: Rule;
  readonly isLemma: boolean;
}

/** A point at which storage became arbitrary, wholly or in part. */
export interface Origin {
  readonly state: State;
  /** What holds there. Memory invariants do at every origin. */
  readonly claims: readonly Claim[];
}

export interface Goal {
  readonly state: State;
  /** How many origins came before it. A later one may not be assumed, or a lemma would prove itself. */
  readonly origins: number;
}

export interface RuleGoal extends Goal {
  readonly claim: Claim;
  /** The call at which a task's step ends, if that is what commits. */
  readonly boundary: Span | undefined;
}

/** A conjunct of an invariant at a write or a transition, or a guard at a transition. */
export interface CheckGoal extends Goal {
  readonly node: syntax.Node;
  readonly check: syntax.Expression | Edge;
  readonly holds: Term;
}

/** A place where something was made arbitrary for want of a model. */
export interface Gap {
  /** Such as "Float arithmetic". */
  readonly what: string;
  readonly span: Span;
  readonly when: Term;
  readonly results: readonly Term[];
}

/** How an input was taken apart, from which a search rebuilds it. */
export type Sighting = { readonly when: Term } & (
  | { readonly kind: "entry"; readonly of: Term; readonly key: Term; readonly value: Term }
  | { readonly kind: "length"; readonly of: Term; readonly value: Term }
  | { readonly kind: "text-length"; readonly of: Term; readonly value: Term }
  /** The String `of` is the String `key` followed by the String `value`. */
  | { readonly kind: "join"; readonly of: Term; readonly key: Term; readonly value: Term }
  | { readonly kind: "json"; readonly of: Term; readonly value: Term }
);

/** A preference that applies only to the runs that get to one place. */
export interface Liking extends Preference {
  readonly when: Term;
}

export class Journal {
  readonly origins: Origin[] = [];
  readonly ruleGoals: RuleGoal[] = [];
  readonly checkGoals: CheckGoal[] = [];
  readonly gaps: Gap[] = [];
  /** Code that may have run without being followed, so that nothing in it is proven. */
  readonly unfollowed = new Set<Body>();
  /** The results of `next_id()`, of which an induction knows only that they are positive. */
  readonly ids: Term[] = [];
  readonly sightings: Sighting[] = [];
  /** What makes a run that the solver finds more likely to be a real one. */
  readonly preferences: Liking[] = [];
}
