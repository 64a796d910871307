/** Each bound of each `cost` section, with what the code can cost against it. */

import { reachedFrom } from "../effects/effects";
import { modelNameOf } from "../model/agents";
import { isThinking } from "../model/body";
import { type Cell, type ResolvedProgram, sectionsOf } from "../model/program";
import type { Span } from "../source/source-file";
import type { Measure, Obstacle } from "./amount";
import { CellMeter, type CostEntry, type Peak } from "./cells";

export type CostAxis = Measure | "usd";

/** Figures are in tokens, milliseconds or dollars. */
export interface CostBound {
  readonly cell: Cell;
  readonly axis: CostAxis;
  readonly limit: number;
  readonly span: Span;
  readonly outcome: CostOutcome;
}

export type CostOutcome =
  /** `entry` is absent in a cell with no handler or timer. */
  | { readonly verdict: "proven"; readonly peak: number; readonly entry: CostEntry | undefined }
  | { readonly verdict: "exceeded"; readonly peak: number; readonly entry: CostEntry }
  | { readonly verdict: "unprovable"; readonly obstacle: Obstacle };

const AXES: readonly CostAxis[] = ["tokens", "latency", "usd"];

/** In declaration order. A program without a `cost` section costs nothing to analyse. */
export function costBounds(program: ResolvedProgram): CostBound[] {
  const meters = { tokens: new CellMeter(program, "tokens"), latency: new CellMeter(program, "latency") };
  const bounds: CostBound[] = [];
  for (const cell of program.cells.values()) {
    for (const { name, values, span } of sectionsOf(cell.syntax, "cost").flatMap((section) => section.settings)) {
      const axis = AXES.find((known) => known === name.text);
      const [limit] = values;
      if (!axis || (limit?.kind !== "int" && limit?.kind !== "float")) continue;
      const peak = meters[axis === "usd" ? "tokens" : axis].peakOf(cell);
      const outcome =
        axis === "usd" ? judgePrice(peak, limit.value, cell, program) : judge(peak, peak.known, limit.value);
      bounds.push({ cell, axis, limit: Number(limit.value), span, outcome });
    }
  }
  return bounds;
}

function judge({ entry, obstacle }: Peak, peak: bigint | number, limit: bigint | number): CostOutcome {
  if (entry && peak > limit) return { verdict: "exceeded", peak: Number(peak), entry };
  return obstacle ? { verdict: "unprovable", obstacle } : { verdict: "proven", peak: Number(peak), entry };
}

function judgePrice(tokens: Peak, limit: bigint | number, cell: Cell, program: ResolvedProgram): CostOutcome {
  const { agent, models } = program.manifest;
  let price = 0;
  for (const model of modelsAskedBy(cell, program)) {
    const stated = (model === undefined ? agent : models.get(model))?.usdPerMillionTokens;
    if (stated === undefined) return { verdict: "unprovable", obstacle: missingPrice(model) };
    price = Math.max(price, stated);
  }
  // Doubles keep 15 digits, so cutting there makes a bound that is met exactly in decimals hold.
  return judge(tokens, Number(((Number(tokens.known) * price) / 1e6).toPrecision(15)), limit);
}

/** Its own, and that of each cell whose `think` it can reach. The default model has no name. */
function modelsAskedBy(cell: Cell, { effects }: ResolvedProgram): Set<string | undefined> {
  const entries = [...cell.handlers.values(), ...cell.timers].map(({ body }) => body);
  const askers = [...reachedFrom(entries, effects)]
    .filter(({ calls }) => calls.some(isThinking))
    .map((body) => body.cell);
  return new Set([cell, ...askers].map(modelNameOf));
}

function missingPrice(model: string | undefined): Obstacle {
  const table = model === undefined ? "[agent]" : `[models.${model}]`;
  const remedy = `Set \`usd_per_million_tokens\` under \`${table}\` in soma.toml`;
  return { reason: "the model has no `usd_per_million_tokens`", remedy, span: undefined };
}

export function formatCost(figure: number, axis: CostAxis): string {
  const digits = figure.toLocaleString("en-US", { maximumSignificantDigits: 15, useGrouping: false });
  return axis === "usd" ? `$${digits}` : `${digits} ${axis === "tokens" ? "tokens" : "ms"}`;
}
