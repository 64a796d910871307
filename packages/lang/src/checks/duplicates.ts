/** Two declarations of one name. The model keeps only the first, so this reads the syntax. */
import type { Reporter, ReportOptions } from "../diagnostics/reporter";
import { type ResolvedProgram, sectionsOf } from "../model/program";
import type * as syntax from "../syntax/tree";

type DuplicateCode =
  `duplicate-${"cell" | "slot" | "handler" | "variant" | "rule" | "parameter" | "field" | "field-value" | "binding"}`;

export function checkDuplicates(program: ResolvedProgram, reporter: Reporter): void {
  const cells = program.modules.flatMap((module) => module.cells.flatMap(withInteriorCells));
  const variants = cells.flatMap((cell) => sectionsOf(cell, "variants")).flatMap((section) => section.variants);
  reportRepeats("duplicate-cell", namesOf(cells), reporter);
  reportRepeats("duplicate-variant", namesOf(variants), reporter);
  for (const { payload } of variants) {
    if (payload.shape === "named") reportRepeats("duplicate-field", namesOf(payload.fields), reporter);
  }
  for (const cell of cells) {
    checkMembers(cell, reporter);
    checkSignatures(cell, reporter);
    checkMachineCount(cell, reporter);
  }
}

export function reportRepeats(code: DuplicateCode, names: readonly syntax.Identifier[], reporter: Reporter): void {
  for (const [repeat, first] of repeatsIn(names)) {
    reporter.report(code, repeat.span, { name: repeat.text }, pointingAt(first));
  }
}

export function namesOf(declarations: readonly { readonly name: syntax.Identifier }[]): syntax.Identifier[] {
  return declarations.map(({ name }) => name);
}

function checkMembers(cell: syntax.CellDeclaration, reporter: Reporter): void {
  const slots = sectionsOf(cell, "memory").flatMap((section) => section.slots);
  const handlers = sectionsOf(cell, "handler");
  reportRepeats("duplicate-slot", namesOf(slots), reporter);
  reportRepeats("duplicate-handler", namesOf(handlers), reporter);
  for (const { parameters } of handlers) {
    const meantToBeRead = namesOf(parameters).filter(({ text }) => text !== "_");
    reportRepeats("duplicate-parameter", meantToBeRead, reporter);
  }
}

/** One handler may be offered both as a signal and as a tool. */
function checkSignatures(cell: syntax.CellDeclaration, reporter: Reporter): void {
  const members = sectionsOf(cell, "face").flatMap((face) => face.members);
  for (const kind of ["signal", "tool"] as const) {
    const names = members.flatMap((member) => (member.kind === kind ? [member.name] : []));
    for (const [repeat, first] of repeatsIn(names)) {
      reporter.report("duplicate-signature", repeat.span, { kind, name: repeat.text }, pointingAt(first));
    }
  }
}

function checkMachineCount(cell: syntax.CellDeclaration, reporter: Reporter): void {
  const machines = sectionsOf(cell, "machine");
  reportAllButFirst("duplicate-machine", namesOf(machines), reporter);
  for (const { initials } of machines) reportAllButFirst("duplicate-initial", initials, reporter);
}

function reportAllButFirst(
  code: "duplicate-machine" | "duplicate-initial",
  [first, ...others]: readonly syntax.Identifier[],
  reporter: Reporter,
): void {
  if (!first) return;
  for (const { text, span } of others) reporter.report(code, span, { name: text }, pointingAt(first));
}

function repeatsIn(names: readonly syntax.Identifier[]): [repeat: syntax.Identifier, first: syntax.Identifier][] {
  if (names.length < 2) return [];
  const firsts = new Map<string, syntax.Identifier>();
  const repeats: [syntax.Identifier, syntax.Identifier][] = [];
  for (const name of names) {
    const first = firsts.get(name.text);
    if (first) repeats.push([name, first]);
    else firsts.set(name.text, name);
  }
  return repeats;
}

function pointingAt({ span }: syntax.Identifier): ReportOptions {
  return { related: [{ message: "the first one is here", span }] };
}

function withInteriorCells(cell: syntax.CellDeclaration): syntax.CellDeclaration[] {
  return [cell, ...sectionsOf(cell, "interior").flatMap((section) => section.cells.flatMap(withInteriorCells))];
}
