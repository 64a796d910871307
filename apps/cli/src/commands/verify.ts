/** `soma verify`: one report for all the programs at some paths. */
import { dirname, normalize } from "node:path";
import { type Diagnostic, diagnosticToJson, findProjectFiles } from "@soma/lang";
import { mergeReports, type Report, renderReport, type VerifyOptions, verify as verifyProgram } from "@soma/verify";
import { Exit, type ExitCode } from "../exit";
import { checkEntry, disk, entriesAt, errorsIn, isFolder, orHere, printDiagnostics } from "../load";
import { counted, outputColours, print, printAside, printJson, statusLine } from "../output";
import { lazyZ3, replay } from "../proving";
import { siblingLoader } from "../siblings";

interface Options {
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly solver: boolean;
}

export async function verify(paths: readonly string[], options: Options): Promise<ExitCode> {
  const entries = entriesAt(paths);
  if (entries.length === 0) return notEvaluated(options);
  for (const path of orHere(paths)) {
    if (!entries.some((entry) => dirname(entry) === normalize(path))) warnOfIdleManifest(path);
  }
  const progress = statusLine();
  const report = await verifyAll(entries, {
    strict: options.strict,
    solver: options.solver && lazyZ3(),
    replay,
    onProgress: ({ activity, questions }) => progress.show(`${activity} (${counted(questions, "question")} answered)`),
  }).finally(progress.clear);
  const { ok, findings, errors } = report;
  if (options.json) {
    printJson({ ok, findings, ...(errors.length > 0 && { diagnostics: errors.map(diagnosticToJson) }) });
  } else {
    printDiagnostics(errors);
    print(renderReport(report, { verbose: options.verbose, colours: outputColours() }).trimEnd());
  }
  return ok ? Exit.passed : Exit.failed;
}

/** A program with check errors fails the report, and the others are still verified. */
async function verifyAll(entries: readonly string[], options: VerifyOptions): Promise<Report> {
  const siblingsOf = siblingLoader();
  const reports: Report[] = [];
  const warnings = new Map<string, Diagnostic[]>();
  for (const entry of entries) {
    const { program, diagnostics } = checkEntry(entry);
    warnings.set(program.directory, diagnostics.filter(mayDropProperty));
    reports.push(
      program.valid
        ? await verifyProgram(program, { ...options, siblings: () => siblingsOf(program) })
        : { ok: false, findings: [], errors: errorsIn(diagnostics) },
    );
  }
  printDiagnostics([...warnings.values()].flat());
  return mergeReports(reports);
}

/** Other warnings are left to `soma check`. */
function mayDropProperty({ code }: Diagnostic): boolean {
  return code === "manifest-ignored-key" || code === "manifest-empty-list";
}

/** With all programs in folders below it and no entry named, its properties would go unchecked without a word. */
function warnOfIdleManifest(path: string): void {
  if (!isFolder(path) || !disk.list(path)?.includes("soma.toml") || findProjectFiles(path, disk).length > 0) return;
  printAside(
    `warning: the soma.toml in \`${path}\` applies to no program. ` +
      "Move it beside the program, or name the program as its `[package] entry`.",
  );
}

function notEvaluated({ json }: Options): ExitCode {
  (json ? printAside : print)("verify: not evaluated (no .cell program)");
  if (json) printJson({ ok: false, findings: [] });
  return Exit.notEvaluated;
}
