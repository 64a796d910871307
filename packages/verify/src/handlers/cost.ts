/** The bounds that `cost` sections state, and that of each horde. The front end computes them. */
import { locate } from "@soma/lang";
import { type CostBound, costBounds, formatCost, type HordeBound, hordeBounds } from "@soma/lang/internal";
import type { Routine } from "../code/entry-points";
import type { Finding } from "../findings";
import type { World } from "../flow/run";
import { findingIn, routineAround } from "./finding";

export function costFindings(world: World): Finding[] {
  return [
    ...costBounds(world.program).flatMap((bound) => statedBound(bound, world)),
    ...hordeBounds(world.program).map((bound) => hordeBound(bound, world)),
  ];
}

/** A bound that is not proven is a check error, so a valid program has none. */
function statedBound({ cell, axis, limit, span, outcome }: CostBound, world: World): Finding[] {
  if (outcome.verdict !== "proven") return [];
  const { entry, peak } = outcome;
  const spent = `${entry?.name ?? "the cell"} costs at most ${formatCost(peak, axis)}`;
  const message = `'${axis}' bound proven: ${spent}, of the ${formatCost(limit, axis)} allowed, and nothing costs more`;
  const subject = (entry && world.routineOf(entry.body)?.name) ?? cell.name;
  return [{ property: "cost", verdict: "proven", cell: cell.name, subject, message, location: locate(span) }];
}

function hordeBound({ site, tokens: { known, obstacle } }: HordeBound, world: World): Finding {
  const routine = routineAround(site.body, world) as Routine;
  const horde = `the horde that \`${routine.name}\` starts`;
  const message = obstacle
    ? `${horde} is unbounded: ${obstacle.reason}; give it a literal \`budget_tokens\``
    : `${horde} spends at most ${known} tokens`;
  return findingIn(routine, "cost", obstacle ? "unproven" : "proven", message, site.node.name.span);
}
