/** After a syntax error, some names are undefined only because the parser skipped their declaration. */
import type { Loaded } from "../project/imports";
import type { Span } from "../source/source-file";
import type { Parsed } from "../syntax/parse";
import type { DiagnosticCode } from "./catalog";
import type { Diagnostic } from "./reporter";

/** Keeps the diagnostics that are true however the syntax errors get fixed. */
export function withoutNoise(diagnostics: readonly Diagnostic[], { modules, incomplete }: Loaded): Diagnostic[] {
  const damaged = modules.flatMap(damagedBodies);
  if (incomplete || damaged.includes(undefined)) return [];
  return diagnostics.filter(({ span }) => !damaged.some((body) => body?.file === span.file && holds(body, span.start)));
}

/** What is made of the rest of the line, as of `Error` in `throw new Error("…")`, depends on the first mistake. */
const DERAILS_ITS_LINE: ReadonlySet<DiagnosticCode> = new Set([
  "foreign-keyword",
  "foreign-operator",
  "unexpected-character",
]);

const TRUE_ANYWHERE: ReadonlySet<DiagnosticCode> = new Set([
  ...DERAILS_ITS_LINE,
  "null-literal",
  "diagnostics-omitted",
]);

/** The diagnostics must be in reading order. */
export function withoutEchoes(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  let derailed: Span | undefined;
  return diagnostics.filter(({ code, span }) => {
    if (DERAILS_ITS_LINE.has(code)) derailed = span.file.line(span.file.lineAt(span.start));
    return TRUE_ANYWHERE.has(code) || derailed?.file !== span.file || !holds(derailed, span.start);
  });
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
