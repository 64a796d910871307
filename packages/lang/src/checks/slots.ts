/** Slots that cannot hold what they declare, would be lost, or are hidden by a variable. */
import type { Reporter } from "../diagnostics/reporter";
import type { Local } from "../model/body";
import type { ResolvedProgram, Slot } from "../model/program";

const SCALAR_TYPES: ReadonlySet<string> = new Set(["Int", "Float", "String", "Bool"]);

export function checkSlots(program: ResolvedProgram, reporter: Reporter): void {
  for (const cell of program.cells.values()) {
    for (const slot of cell.slots.values()) checkDeclaration(slot, reporter);
  }
  for (const { cell, locals } of program.bodies) {
    if (cell.slots.size === 0) continue;
    for (const local of locals) {
      const slot = cell.slots.get(local.name);
      if (slot) checkHiding(local, slot, reporter);
    }
  }
}

function checkDeclaration({ name, cell, syntax, properties }: Slot, reporter: Reporter): void {
  if (SCALAR_TYPES.has(syntax.type.name)) {
    reporter.report("slot-type-scalar", syntax.type.span, { name, type: syntax.type.name });
  }
  if (cell.machine && !properties.has("persistent") && !properties.has("ephemeral")) {
    reporter.report("slot-durability-unstated", syntax.name.span, { name });
  }
}

function checkHiding({ name, origin, body, declaration }: Local, slot: Slot, reporter: Reporter): void {
  const related = [{ message: "the slot is declared here", span: slot.syntax.name.span }];
  if (origin === "let") {
    reporter.report("slot-hidden-by-let", declaration.span, { name }, { related });
  } else if (origin === "parameter" && (body.kind === "handler" || body.kind === "rule")) {
    reporter.report("slot-hidden-by-parameter", declaration.span, { name }, { related });
  }
}
