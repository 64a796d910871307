/** Collects a cell's slots and invariants. */
import type * as syntax from "../syntax/tree";
import { blockOf } from "../syntax/walk";
import { addIfNew, append, emptyBody, type Mutable } from "./mutable";
import { type Cell, rulesIn, type Slot, sectionsOf } from "./program";

const LIST_TYPES: ReadonlySet<string> = new Set(["List", "Log", "Ledger"]);

/** For each slot property, those that it brings with it. */
export type Implications = ReadonlyMap<string, readonly string[]>;

export function implicationsOf(cells: readonly syntax.CellDeclaration[]): Implications {
  const implications = new Map([
    ["retain", ["persistent"]],
    ["replicated", ["persistent"]],
    ["immutable", ["consistent"]],
  ]);
  for (const cell of cells.filter(({ kind }) => kind === "property")) {
    const rules = rulesIn(cell);
    const implied = rules.flatMap((rule) => (rule.kind === "implies" ? rule.names : []));
    for (const { text } of implied) append(implications, cell.name.text, text);
  }
  return implications;
}

export function declareMemory(cell: Mutable<Cell>, implications: Implications): void {
  for (const section of sectionsOf(cell.syntax, "memory")) {
    const slots = section.slots.map((declaration) => slotOf(declaration, cell, implications));
    for (const slot of slots) addIfNew(cell.slots, slot.name, slot);
    for (const condition of section.invariants) {
      const body = emptyBody("invariant", cell, blockOf(condition));
      // Resolution narrows `guards` to the slots that the condition names, if it names any.
      cell.invariants.push({ cell, condition, body, guards: slots, namesSeveralSlots: false, uses: new Set() });
    }
  }
}

function slotOf(declaration: syntax.SlotDeclaration, cell: Cell, implications: Implications): Slot {
  const properties = new Set(declaration.properties.map(({ name }) => name.text));
  // A set visits what is added to it while it is being walked.
  for (const property of properties) for (const implied of implications.get(property) ?? []) properties.add(implied);
  const { name, type } = declaration;
  const shape = LIST_TYPES.has(type.name) ? "list" : "map";
  return { name: name.text, cell, syntax: declaration, shape, valueType: type.arguments.at(-1), properties };
}
