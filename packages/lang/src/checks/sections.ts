/** Timers, `scale`, imported entry points, and the constructs that are parsed but do nothing. */

import type { Reporter } from "../diagnostics/reporter";
import type { Cell, ResolvedProgram } from "../model/program";
import { scaleSettingsOf } from "../model/replication";
import { keywordSpan } from "./wording";

const NETWORK_HANDLERS = ["request", "ws"] as const;

export function checkSections(program: ResolvedProgram, reporter: Reporter): void {
  for (const { name } of program.modules.flatMap((module) => module.protocols)) {
    reporter.report("protocol-unchecked", name.span, { name: name.text });
  }
  for (const { effect } of program.machines.flatMap((machine) => machine.syntax.edges)) {
    if (effect) reporter.report("effect-never-runs", effect.span, {});
  }
  for (const cell of program.cells.values()) {
    for (const { period } of cell.timers.map((timer) => timer.syntax)) {
      if (period.milliseconds <= 0n) reporter.report("timer-period-zero", period.span, {});
    }
    checkShards(cell, reporter);
    if (cell.imported && cell.kind !== "test") checkImportedEntryPoints(cell, reporter);
  }
}

function checkShards(cell: Cell, reporter: Reporter): void {
  for (const slot of scaleSettingsOf(cell).flatMap(({ name, values }) => (name.text === "shard" ? values : []))) {
    if (slot.kind !== "name" || cell.slots.has(slot.text)) continue;
    const misspelt = { word: slot.text, candidates: cell.slots.keys() };
    reporter.report("shard-slot-unknown", slot.span, { name: slot.text }, { misspelt });
  }
}

function checkImportedEntryPoints({ name: cell, handlers, timers }: Cell, reporter: Reporter): void {
  for (const name of NETWORK_HANDLERS) {
    const span = handlers.get(name)?.syntax.name.span;
    if (span) reporter.report("import-adds-entry-point", span, { cell, entry: `a \`${name}\` handler` });
  }
  for (const { syntax } of timers) {
    const entry = `an \`${syntax.kind}\` timer`;
    reporter.report("import-adds-entry-point", keywordSpan(syntax, syntax.kind), { cell, entry });
  }
}
