/** What must hold at one write or transition. It stays data until the report, so that a second prover can try it. */
import type { CallSite, Edge, Invariant, SlotAccess } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Finding } from "../findings";

export type Obligation = WriteObligation | StatusObligation | GuardObligation;

export interface Judged {
  readonly finding: Finding;
  /** Whether it is neither proven nor known to fail. The finding is then `unproven`, or for some a `note`. */
  readonly open: boolean;
  /** The message that its finding has once it is proven. */
  readonly claim: string;
}

/** A `set`, `push`, `delete` or assignment is never refused by one conjunct of an invariant. */
export interface WriteObligation extends Judged {
  readonly kind: "write";
  readonly access: SlotAccess;
  readonly invariant: Invariant;
  readonly conjunct: syntax.Expression;
}

/** A `transition` is never refused by one conjunct of an invariant that reads `status`. */
export interface StatusObligation extends Judged {
  readonly kind: "status";
  readonly site: CallSite;
  readonly invariant: Invariant;
  readonly conjunct: syntax.Expression;
}

/** Whenever a `transition` takes the edge, the edge's guard holds. */
export interface GuardObligation extends Judged {
  readonly kind: "guard";
  readonly site: CallSite;
  readonly edge: Edge;
}

/** A guard is proven only when every transition implies it, so one that does not silences those that do. */
export function reportedAmong(obligations: readonly Obligation[]): Obligation[] {
  const isProven = ({ finding }: Obligation): boolean => finding.verdict === "proven";
  const doubted = new Set(obligations.flatMap((one) => (one.kind === "guard" && !isProven(one) ? [one.edge] : [])));
  return obligations.filter((one) => one.kind !== "guard" || !isProven(one) || !doubted.has(one.edge));
}
