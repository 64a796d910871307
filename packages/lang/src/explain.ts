/** A diagnostic's row of the table, with its example run through the check. */
import { check } from "./check";
import { type DiagnosticCode, definitionOf } from "./diagnostics/catalog";
import type { DiagnosticDefinition } from "./diagnostics/definition";
import type { Diagnostic } from "./diagnostics/reporter";
import { memoryFiles } from "./project/files";

export interface Explanation extends Omit<DiagnosticDefinition, "example"> {
  readonly code: DiagnosticCode;
  /** Files by path; none for a diagnostic that a few lines cannot show. */
  readonly example: Readonly<Record<string, string>>;
  /** The diagnostic as the example gets it. */
  readonly shown: Diagnostic | undefined;
}

export function explainDiagnostic(text: string): Explanation | undefined {
  const row = definitionOf(text);
  if (!row) return undefined;
  const code = text as DiagnosticCode;
  const { example: source, ...definition } = row;
  const example = typeof source === "string" ? { "app.cell": source } : (source ?? {});
  const diagnostics = source === undefined ? [] : check("app.cell", memoryFiles(example)).diagnostics;
  return { code, ...definition, example, shown: diagnostics.find((diagnostic) => diagnostic.code === code) };
}
