/** The second try at a write or a guard. It must hold wherever any entry point reaches it, private ones included. */
import type { CallSite, SlotAccess } from "@soma/lang";
import type { Obligation } from "../invariants/obligation";
import type { Induction, Trace } from "./induction/induction";
import { assumptionsIn, type Premises } from "./induction/premises";

export function nodeOf(obligation: Obligation): SlotAccess | CallSite {
  return obligation.kind === "write" ? obligation.access : obligation.site;
}

export async function retry(
  obligation: Obligation,
  traces: readonly Trace[],
  induction: Induction,
): Promise<Obligation> {
  const { node, body } = nodeOf(obligation);
  const check = obligation.kind === "guard" ? obligation.edge : obligation.conjunct;
  // Lambdas are never followed.
  if (body.kind === "lambda" || traces.some(({ run }) => run.journal.unfollowed.has(body))) return obligation;
  const premises: Premises[] = [];
  for (const trace of traces) {
    for (const goal of trace.run.journal.checkGoals) {
      if (goal.node !== node || goal.check !== check) continue;
      const attempt = await induction.attemptCheck(trace, goal);
      if (attempt.answer.kind !== "impossible") return obligation;
      premises.push(attempt.premises);
    }
  }
  const finding = {
    ...obligation.finding,
    verdict: "proven",
    message: obligation.claim,
    assumes: assumptionsIn(premises),
  } as const;
  return { ...obligation, open: false, finding };
}
