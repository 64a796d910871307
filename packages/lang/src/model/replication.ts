/** What `scale` sections ask to have replicated, against what replication can keep: the last write wins, eventually. */
import type * as syntax from "../syntax/tree";
import { type Cell, type Program, type Slot, sectionsOf } from "./program";

export function scaleSettingsOf(cell: Cell): syntax.Setting[] {
  return sectionsOf(cell.syntax, "scale").flatMap(({ settings }) => settings);
}

/** The slot that a `shard:` setting names. */
export function shardOf(setting: syntax.Setting, cell: Cell): Slot | undefined {
  return setting.name.text === "shard" ? cell.slots.get(wordOf(setting) ?? "") : undefined;
}

/** Other nodes write to such a slot, without asking its invariants. */
export function isReplicated(slot: Slot): boolean {
  return scaleSettingsOf(slot.cell).some((setting) => shardOf(setting, slot.cell) === slot);
}

/** The slots that are selected and can be replicated. */
export function replicatedSlotsOf(program: Pick<Program, "cells">): Slot[] {
  return servedCellsOf(program)
    .flatMap(({ slots }) => [...slots.values()])
    .filter((slot) => isReplicated(slot) && objectionsToSlot(slot).length === 0);
}

/** Why the program cannot be served as its `scale` sections ask. */
export function scaleObjectionsOf(program: Pick<Program, "cells">): string[] {
  return servedCellsOf(program).flatMap((cell) =>
    scaleSettingsOf(cell).flatMap((setting) => objectionsTo(setting, cell).map((why) => `in ${cell.name}, ${why}`)),
  );
}

export function objectionsTo(setting: syntax.Setting, cell: Cell): string[] {
  const [word, slot] = [wordOf(setting), shardOf(setting, cell)];
  if (slot) return objectionsToSlot(slot).map((reason) => `\`${slot.name}\` cannot be replicated: ${reason}`);
  if (setting.name.text !== "consistency" || word === "eventual") return [];
  return [`replication cannot give \`${word}\` consistency; write \`consistency: eventual\``];
}

function objectionsToSlot(slot: Slot): string[] {
  return [
    slot.shape === "list" && "it is a List, whose positions differ from node to node; use a Map",
    slot.properties.has("immutable") &&
      "it is immutable, and another node's write could replace an entry; keep it local",
    slot.cell.invariants.some(({ guards }) => guards.includes(slot)) &&
      "it is under an invariant, which each node could check only on its own copy; keep it local",
  ].filter((reason) => reason !== false);
}

function servedCellsOf({ cells }: Pick<Program, "cells">): Cell[] {
  return [...cells.values()].filter(({ kind }) => kind !== "test");
}

function wordOf({ values: [value] }: syntax.Setting): string | undefined {
  if (value?.kind === "name") return value.text;
  return value?.kind === "string" ? value.value : undefined;
}
