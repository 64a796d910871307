/** After a syntax error, some names are undefined only because the parser skipped their declaration. */
import type { Loaded } from "../project/imports";
import type { Span } from "../source/source-file";
import type { Parsed } from "../syntax/parse";
import type { Diagnostic } from "./reporter";

/** Keeps the diagnostics that are true however the syntax errors get fixed. */
export function withoutNoise(diagnostics: readonly Diagnostic[], { modules, incomplete }: Loaded): Diagnostic[] {
  const damaged = modules.flatMap(damagedBodies);
  if (incomplete || damaged.includes(undefined)) return [];
  return diagnostics.filter(({ span }) => !damaged.some((body) => body?.file === span.file && holds(body, span.start)));
}

/** For each error, the code around it; `undefined` for one among declarations, which anything may depend on. */
function damagedBodies({ module, damage }: Parsed): (Span | undefined)[] {
  const bodies = module.cells
    .flatMap((cell) => cell.sections)
    .flatMap((section) => ("body" in section ? section.body.span : section.kind === "rules" ? section.span : []));
  return damage.map((offset) => bodies.find((span) => holds(span, offset)));
}

function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}
