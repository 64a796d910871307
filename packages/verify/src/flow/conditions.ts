/** Judges a guard or a part of an invariant by what is known where it is checked. */

import type { CodeNode } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { containsOutsideLambdas } from "../code/contains";
import { isEmpty, isWithin, LIST, mayBe, ONLY_TRUE, TRUE } from "../intervals/estimate";
import { evaluate } from "./expressions";
import { newRun, type Proposal, type Run } from "./run";
import { isStale } from "./stores";
import type { Term } from "./terms";

/** `holds`: it is true, and does not raise. `stale`: it would, but by a value from an earlier step of a task. */
type Judgement = "holds" | "fails" | "stale" | "unknown";

const STATEMENTS: ReadonlySet<string> = new Set([
  "assign",
  "return",
  "break",
  "continue",
  "for",
  "while",
  "emit",
  "require",
  "ensure",
]);

/** An invariant is judged for a `proposal`, and a guard without one. */
export function judge(condition: syntax.Expression, outer: Run, proposal?: Proposal): Judgement {
  const { world, known, carried, stores, absent } = outer;
  // The check is no part of the body: nothing observes it, and what it may raise is counted apart.
  const run = newRun(world, { known, carried, stores, absent, proposal });
  return known.suppose(() => {
    const term = evaluateCheck(condition, run);
    if (!term || !known.isReachable) return "unknown";
    const value = known.estimateOf(term);
    if (isEmpty(value)) return "unknown";
    // An invariant also holds if it gives a mask without a zero.
    if (!mayBe(value, TRUE | LIST)) return "fails";
    if (run.doubt.mayRaise || !isWithin(value, ONLY_TRUE)) return "unknown";
    return isStale(term, run) ? "stale" : "holds";
  });
}

/** Absent unless the condition is made of expressions alone: a statement could end it early, or raise. */
export function evaluateCheck(condition: syntax.Expression, run: Run): Term | undefined {
  const mayInterrupt = (node: CodeNode): boolean =>
    STATEMENTS.has(node.kind) || (node.kind === "call" && node.name.text === "fail");
  return containsOutsideLambdas(condition, mayInterrupt) ? undefined : evaluate(condition, run);
}
