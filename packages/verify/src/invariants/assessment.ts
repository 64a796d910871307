/** From the judgement of one conjunct at one place to its finding. */
import type { Invariant, Span } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Routine } from "../code/entry-points";
import type { Verdict } from "../findings";
import { findingIn } from "../handlers/finding";
import type { Judged } from "./obligation";

export type Assessment =
  | { readonly kind: "holds" | "unreached" }
  | { readonly kind: "fails"; readonly isCaught: boolean }
  /** `isFinal` says that no stronger prover could do better, since the obstacle is not in the conjunct. */
  | { readonly kind: "unknown"; readonly reason: string; readonly isFinal?: boolean };

export interface Place {
  readonly routine: Routine;
  readonly span: Span;
  /** Such as "the write to `counts`". */
  readonly action: string;
}

export function judged(
  assessment: Assessment,
  invariant: Invariant,
  conjunct: syntax.Expression,
  { routine, span, action }: Place,
): Judged {
  const rule = `\`${oneLineTextOf(conjunct.span)}\``;
  const place = `${action} in \`${routine.name}\``;
  const claim = `${place} keeps ${rule}`;
  const result = (verdict: Verdict, message: string, open = false): Judged => ({
    finding: findingIn(routine, "invariant", verdict, message, span),
    open,
    claim,
  });
  switch (assessment.kind) {
    case "holds":
      return result("proven", claim);
    case "unreached":
      return result("proven", `${claim}, since no run gets there`);
    case "fails":
      return assessment.isCaught
        ? result("note", `${place} always violates ${rule}, and a \`try\` catches that`)
        : result("failed", `${place} always violates ${rule}; correct the one or the other`);
    case "unknown": {
      const isRelation = invariant.namesSeveralSlots || invariant.uses.has("status");
      const message = `${rule} is runtime-checked at ${place}: ${assessment.reason}`;
      return result(isRelation ? "note" : "unproven", message, !assessment.isFinal);
    }
  }
}
