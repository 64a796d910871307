/** Finds stored collections that the program can no longer reach. */
import type { Program } from "@soma/lang";
import { isPersistent } from "../state/state";
import type { StoredCollection } from "../storage/sqlite/collections";
import { counted, type DataFinding, finding } from "./findings";

const SHAPE_NAMES = { map: "Map", list: "List" } as const;

export function auditLayout(program: Program, collections: readonly StoredCollection[]): DataFinding[] {
  return collections.flatMap((stored) => strandingOf(program, stored) ?? []);
}

/** Why the program cannot reach a stored slot or machine, if it cannot. */
export function strandingOf(program: Program, stored: StoredCollection): DataFinding | undefined {
  if (stored.role === "slot") return strandedSlot(program, stored);
  return stored.role === "machine" ? strandedMachine(program, stored) : undefined;
}

function strandedSlot(program: Program, stored: StoredCollection): DataFinding | undefined {
  const { cell, name, shape, size } = stored;
  const slot = program.cells.get(cell)?.slots.get(name);
  const holds = `slot '${cell}.${name}' holds ${counted(size, "entry", "entries")}`;
  if (!slot) return dropped(stored, `${holds}, but ${lacks(program, cell, "slot")}`);
  if (!isPersistent(slot)) return dropped(stored, `${holds}, but it is no longer [persistent]`);
  if (slot.shape === shape) return undefined;
  const [was, is] = [SHAPE_NAMES[shape], SHAPE_NAMES[slot.shape]];
  const advice = `Declare it a ${was} again, and copy the entries to a slot with a new name`;
  return about(
    stored,
    "switched_shape",
    `${holds} as a ${was}, which it cannot read now that it is a ${is}. ${advice}`,
  );
}

function strandedMachine(program: Program, stored: StoredCollection): DataFinding | undefined {
  const { cell, name, size } = stored;
  const machine = program.cells.get(cell)?.machine;
  if (machine?.name === name) return undefined;
  const holds = `machine '${cell}.${name}' holds ${counted(size, "instance", "instances")}`;
  if (!machine) return dropped(stored, `${holds}, but ${lacks(program, cell, "machine")}`);
  const effect = `each reads as '${machine.initial}'. Name the machine '${name}' again`;
  return about(stored, "renamed_machine", `${holds}, but it was renamed to '${machine.name}', where ${effect}`);
}

function lacks({ cells }: Program, cell: string, part: "slot" | "machine"): string {
  return `the program has no such ${cells.has(cell) ? part : "cell"}`;
}

function dropped(stored: StoredCollection, problem: string): DataFinding {
  return about(stored, "dropped", `${problem}. \`soma data drop ${stored.cell}.${stored.name}\` deletes the data`);
}

function about({ cell, name, size }: StoredCollection, kind: DataFinding["kind"], message: string): DataFinding {
  return finding(kind, cell, name, { count: size, examples: [] }, message);
}
