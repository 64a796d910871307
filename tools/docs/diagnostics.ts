/** docs/diagnostics.md: what `soma explain` says of each code, with the checker's real output for each example. */
import { DIAGNOSTIC_AREAS, type Explanation, explainDiagnostic, renderDiagnostic } from "@soma/lang";
import { codeBlock, contents, page, prose } from "./markdown";

const INTRODUCTION =
  "Each message of `soma check` has a code in brackets. Codes are stable, so tools may branch on them; the wording " +
  "may change. An error stops every command, and a warning stops none. `soma explain CODE` prints an entry of this " +
  "page. Errors raised by a running program are in [the language reference](language-reference.md#errors).";

export function diagnosticsPage(): string {
  const sections = Object.entries(DIAGNOSTIC_AREAS).flatMap(([area, rows]) => [
    `## ${area}`,
    ...Object.keys(rows)
      .flatMap((code) => explainDiagnostic(code) ?? [])
      .flatMap(entryOf),
  ]);
  return page("Diagnostics", "packages/lang/src/diagnostics/tables", [
    INTRODUCTION,
    contents(Object.keys(DIAGNOSTIC_AREAS)),
    ...sections,
  ]);
}

function entryOf({ code, severity, message, about, fix, example, shown }: Explanation): string[] {
  const files = Object.entries(example);
  return [
    `### ${code}`,
    `${severity === "error" ? "Error" : "Warning"}. ${prose(about)}`,
    ...files.flatMap(([path, text]) => [
      ...(files.length > 1 ? [`\`${path}\`:`] : []),
      codeBlock(path.endsWith(".toml") ? "toml" : "soma", text),
    ]),
    codeBlock("text", shown ? renderDiagnostic(shown) : `${severity}[${code}]: ${message}\n  fix: ${fix}`),
  ];
}
