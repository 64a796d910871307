/** Finds instances that are, or have been, where the machine no longer lets them be. */
import type { Machine } from "@soma/lang";
import type { Engine } from "../engine/engine";
import { addressOfMachine } from "../state/machine";
import type { SqliteReader } from "../storage/sqlite/reader";
import { type DataFinding, finding, Tallies } from "./findings";

const MIGRATE = "`soma data move` or `soma data reset`";

export function unknownStates(machine: Machine, reader: SqliteReader): DataFinding[] {
  const occupied = reader.occupancy(addressOfMachine(machine));
  if (occupied.every(([text]) => machine.states.has(JSON.parse(text)))) return [];
  const stranded = new Tallies<string>();
  for (const { key, text } of reader.entries(addressOfMachine(machine), "map")) {
    const state: string = JSON.parse(text);
    if (!machine.states.has(state)) stranded.add(state, key);
  }
  return [...stranded].map(([state, tally]) => {
    const problem = `has no state '${state}', which holds ${tally.describe("instance", "instances")}`;
    const message = `${nameOf(machine)} ${problem}. No edge leaves it: use ${MIGRATE}`;
    return finding("unknown_state", machine.cell.name, machine.name, tally, message);
  });
}

/** What an instance did before its latest migration does not count: an operator has vouched for it. */
export function removedEdges(machine: Machine, reader: SqliteReader, { state }: Engine): DataFinding[] {
  const instances = state.machine(machine);
  const removed = new Tallies<string>();
  let current: { readonly id: string; readonly seen: Set<string>; migrated: boolean } | undefined;
  for (const { id, from, to, cause } of reader.histories(addressOfMachine(machine))) {
    if (current?.id !== id) current = { id, seen: new Set(), migrated: false };
    current.migrated ||= cause !== "transition";
    const edge = `${from} → ${to}`;
    if (current.migrated || current.seen.has(edge)) continue;
    current.seen.add(edge);
    if (!instances.hasEdge(from, to)) removed.add(edge, id);
  }
  return [...removed].map(([edge, tally]) => {
    const problem = `has no edge ${edge}, which is in the history of ${tally.describe("instance", "instances")}`;
    const message = `${nameOf(machine)} ${problem}. Proofs about paths do not cover that history: use ${MIGRATE}`;
    return finding("removed_edge", machine.cell.name, machine.name, tally, message);
  });
}

function nameOf({ cell, name }: Machine): string {
  return `machine '${cell.name}.${name}'`;
}
