/** Each bound of each `cost` section, against the most that the code can cost. */
import type { Program } from "@soma/lang";
import { type CostBound, costBounds, formatCost } from "@soma/lang/internal";
import { type Content, html, prose, table } from "./html";
import type { Section } from "./section";

export function budgetsSection(program: Program): Section {
  let rows: Content[][] | undefined;
  return {
    id: "budgets",
    title: "Cost budgets",
    render() {
      rows ??= costBounds(program).flatMap(rowOf);
      return rows.length > 0 && table(["Cell", "Axis", "Budget", "Proven peak", "", "Dearest call"], rows);
    },
  };
}

/** A bound that is not proven fails the check, so no program that is served has one. */
function rowOf({ cell, axis, limit, outcome }: CostBound): Content[][] {
  if (outcome.verdict !== "proven") return [];
  const share = html`<progress max="${String(limit || 1)}" value="${String(outcome.peak)}"></progress>`;
  const dearest = prose(outcome.entry?.name ?? "");
  return [[cell.name, axis, formatCost(limit, axis), formatCost(outcome.peak, axis), share, dearest]];
}
