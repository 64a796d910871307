/** `soma check`: the errors and warnings of all the programs at some paths. */
import { diagnosticToJson } from "@soma/lang";
import { Exit, type ExitCode } from "../exit";
import { checkEntry, entriesAt, errorsIn, noProgramAt, printDiagnostics, withoutRepeats } from "../load";
import { counted, outputColours, print, printJson } from "../output";

export function check(paths: readonly string[], options: { json?: boolean }): ExitCode {
  const entries = entriesAt(paths);
  if (entries.length === 0) throw noProgramAt(paths);
  const diagnostics = withoutRepeats(entries.flatMap((entry) => checkEntry(entry).diagnostics));
  const errors = errorsIn(diagnostics).length;
  if (options.json) {
    printJson({ ok: errors === 0, programs: entries, diagnostics: diagnostics.map(diagnosticToJson) });
  } else {
    printDiagnostics(diagnostics);
    print(summary(entries.length, errors, diagnostics.length - errors));
  }
  return errors === 0 ? Exit.passed : Exit.failed;
}

function summary(programs: number, errors: number, warnings: number): string {
  const { green, red } = outputColours();
  const counts = [
    errors > 0 ? counted(errors, "error") : counted(programs, "program"),
    ...(warnings > 0 ? [counted(warnings, "warning")] : []),
  ];
  return `${errors > 0 ? red("CHECK FAILED") : green("CHECK OK")} — ${counts.join(", ")}`;
}
