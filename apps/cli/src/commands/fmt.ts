/** `soma fmt`: formats the `.cell` files at some paths, or says which of them it would change. */
import { accessSync, constants } from "node:fs";
import { type Diagnostic, diagnosticToJson, findCellFiles } from "@soma/lang";
import { format } from "@soma/lang/format";
import { printable } from "@soma/lang/internal";
import { writeFileSync } from "atomically";
import { Exit, type ExitCode } from "../exit";
import { disk, filesAt, noProgramAt, orHere, printDiagnostics } from "../load";
import { counted, outputColours, print, printJson, Refusal } from "../output";

interface Options {
  readonly check?: boolean;
  readonly json?: boolean;
}

export function fmt(paths: readonly string[], { check = false, json = false }: Options): ExitCode {
  const files = filesAt(orHere(paths), findCellFiles);
  if (files.length === 0) throw noProgramAt(paths);
  const changed: string[] = [];
  const refused: (readonly Diagnostic[])[] = [];
  for (const path of files) {
    const result = format(path, disk);
    if (!result.ok) refused.push(result.diagnostics);
    if (!result.ok || !result.changed) continue;
    if (!check) save(path, result.text);
    if (!json) print(`${check ? "would format" : "formatted"} ${printable(path)}`);
    changed.push(path);
  }
  const ok = refused.length === 0 && !(check && changed.length > 0);
  if (json) {
    printJson({ ok, files, changed, diagnostics: refused.flat().map(diagnosticToJson) });
  } else {
    printDiagnostics(refused.flat());
    print(summary(ok, files.length, `${changed.length} ${check ? "to format" : "changed"}`, refused.length));
  }
  return ok ? Exit.passed : Exit.failed;
}

/** By renaming, which keeps the file's mode and a link to it. Renaming would also replace a read-only file. */
function save(path: string, text: string): void {
  try {
    accessSync(path, constants.W_OK);
    writeFileSync(path, text);
  } catch (error) {
    throw new Refusal(`cannot write \`${path}\`, which is unchanged: ${(error as Error).message}`);
  }
}

function summary(ok: boolean, files: number, changed: string, refused: number): string {
  const { green, red } = outputColours();
  const counts = [counted(files, "file"), changed, ...(refused > 0 ? [`${refused} with errors`] : [])];
  return `${ok ? green("FMT OK") : red("FMT FAILED")} — ${counts.join(", ")}`;
}
