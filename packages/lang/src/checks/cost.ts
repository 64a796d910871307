/** Reports each `cost` bound that is exceeded or cannot be proven. */

import { type CostAxis, type CostBound, costBounds, formatCost } from "../cost/bounds";
import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram } from "../model/program";

const WAYS_TO_SAVE: Readonly<Record<CostAxis, string>> = {
  tokens: "`max_tokens`, `max_rounds` or number of model calls",
  usd: "`max_tokens`, `max_rounds` or number of model calls",
  latency: "timeouts, sleeps or number of calls that wait",
};

export function checkCostBounds(program: ResolvedProgram, reporter: Reporter): void {
  for (const bound of costBounds(program)) checkBound(bound, reporter);
}

function checkBound({ axis, limit, span, outcome }: CostBound, reporter: Reporter): void {
  switch (outcome.verdict) {
    case "proven":
      return;
    case "exceeded": {
      const { entry, peak } = outcome;
      const costs = { peak: formatCost(peak, axis), limit: formatCost(limit, axis) };
      const related = [{ message: "this is the dearest", span: entry.span }];
      reporter.report(
        "cost-exceeded",
        span,
        { axis, entry: entry.name, remedy: WAYS_TO_SAVE[axis], ...costs },
        { related },
      );
      return;
    }
    case "unprovable": {
      const { reason, remedy, span: cause } = outcome.obstacle;
      const related = cause ? [{ message: "this has no known limit", span: cause }] : [];
      reporter.report("cost-unprovable", span, { axis, reason, remedy }, { related });
    }
  }
}
