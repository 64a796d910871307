/** From a path on the command line to checked programs. */
import { type Checked, check, type Diagnostic, diskFiles, findEntry, findPrograms, renderDiagnostic } from "@soma/lang";
import { coloursFor, counted, printAside, Refusal } from "./output";

// Importing `node:fs` as a module would load its promise and stream halves too.
export const disk = diskFiles(process.getBuiltinModule("node:fs"));

export function isFolder(path: string): boolean {
  return disk.list(path) !== undefined;
}

/** A file is itself and a folder is all its programs. No path is the project's entry, else all programs here. */
export function entriesAt(paths: readonly string[]): string[] {
  if (paths.length > 0) return filesAt(paths, findPrograms);
  const entry = findEntry(".", disk);
  return entry === undefined ? findPrograms(".", disk) : [entry];
}

/** The files among the paths and those found in the folders, each once however it was spelt. */
export function filesAt(paths: readonly string[], find: (folder: string, files: typeof disk) => string[]): string[] {
  const found = paths.flatMap((path) => (isFolder(path) ? find(path, disk) : [path]));
  return [...new Map(found.map((path) => [disk.identify(path), path])).values()];
}

/** For commands that work on exactly one program. */
export function soleEntryAt(path = "."): string {
  if (!isFolder(path)) return path;
  const declared = findEntry(path, disk);
  const [entry, ...others] = declared === undefined ? findPrograms(path, disk) : [declared];
  if (entry === undefined) throw noProgramAt([path]);
  if (others.length === 0) return entry;
  throw new Refusal(`there are ${others.length + 1} programs in \`${path}\`. Name one, such as \`${entry}\`.`);
}

export function noProgramAt(paths: readonly string[]): Refusal {
  return new Refusal(`there is no .cell file in ${named(paths)}. Name one, or start a project with \`soma init\`.`);
}

export function orHere(paths: readonly string[]): readonly string[] {
  return paths.length > 0 ? paths : ["."];
}

export function named(paths: readonly string[]): string {
  return `\`${orHere(paths).join("` or `")}\``;
}

export function checkEntry(entry: string): Checked {
  return check(entry, disk);
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) printAside(`${renderDiagnostic(diagnostic, coloursFor(process.stderr))}\n`);
}

/** Programs that share an import or a soma.toml each get its diagnostics. */
export function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ span, message }: Diagnostic): string => `${span.file.path}:${span.start}:${message}`;
  return [...new Map(diagnostics.map((each) => [keyOf(each), each])).values()];
}

export function errorsIn(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === "error");
}

/** The program, if it passes the check. Warnings are left to `soma check`. */
export function loadValid(entry: string): Checked["program"] {
  const { program, diagnostics } = checkEntry(entry);
  if (program.valid) return program;
  const errors = errorsIn(diagnostics);
  printDiagnostics(errors);
  throw new Refusal(`\`${entry}\` has ${counted(errors.length, "error")}.`);
}
