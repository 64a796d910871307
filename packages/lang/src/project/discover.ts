/** Which programs a path on the command line stands for. */
import { join } from "pathe";
import { Reporter } from "../diagnostics/reporter";
import { EMPTY_MANIFEST } from "../manifest/manifest";
import { append } from "../model/mutable";
import type { Files } from "./files";
import { loadModules } from "./imports";
import { declaredEntry, findProject, namesIn } from "./project";

const USUAL_ENTRIES = ["app.cell", "main.cell"];

/** A project's entry file: the one that `soma.toml` names, else `app.cell`, else `main.cell`. */
export function findEntry(folder: string, files: Files): string | undefined {
  const names = namesIn(folder, files) ?? [];
  const usual = USUAL_ENTRIES.find((name) => names.includes(name));
  return declaredEntry(folder, files) ?? (usual && join(folder, usual));
}

/** Every `.cell` file under a folder, in name order. Hidden folders and `node_modules` are left out. */
export function findCellFiles(folder: string, files: Files): string[] {
  const visited = new Set<string>();
  const under = (path: string): string[] => {
    const names = namesIn(path, files);
    if (!names) return path.endsWith(".cell") ? [path] : [];
    if (visited.has(files.identify(path))) return [];
    visited.add(files.identify(path));
    return names.filter(isSearched).flatMap((name) => under(join(path, name)));
  };
  return under(folder);
}

/** The entry files under a folder: its `.cell` files, but for those that are part of another one's program. */
export function findPrograms(folder: string, files: Files): string[] {
  return [...programsAmong(findCellFiles(folder, files), files).keys()];
}

/** The paths that are not part of another one's program, each with the identities of its own program's files. */
export function programsAmong(paths: readonly string[], files: Files): Map<string, ReadonlySet<string>> {
  const candidates = paths.map((path, order) => candidateAt(path, order, files));
  const importers = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    for (const part of candidate.parts) append(importers, part, candidate);
  }
  const entries = candidates.filter((each) => !importers.get(each.id)?.some((importer) => covers(importer, each)));
  return new Map(entries.map(({ path, parts }) => [path, parts]));
}

interface Candidate {
  readonly path: string;
  readonly id: string;
  readonly order: number;
  readonly parts: ReadonlySet<string>;
  /** The folder of its `soma.toml`, if that has a `[verify]` table. */
  readonly verifiedBy: string | undefined;
}

function candidateAt(path: string, order: number, files: Files): Candidate {
  const ignored = new Reporter();
  const project = findProject(path, files, ignored);
  const { modules } = loadModules(path, project, files, ignored);
  const parts = new Set(modules.map(({ module }) => files.identify(module.file.path)));
  const verifiedBy = project.manifest.verify === EMPTY_MANIFEST.verify ? undefined : files.identify(project.directory);
  return { path, id: files.identify(path), order, parts, verifiedBy };
}

/** Whether verifying the importer's program does all that verifying the imported file would. */
function covers(importer: Candidate, imported: Candidate): boolean {
  if (imported.verifiedBy !== undefined && imported.verifiedBy !== importer.verifiedBy) return false;
  // Of files that import each other, the first stands for them all.
  return !imported.parts.has(importer.id) || importer.order < imported.order;
}

/** The files to which a folder's `soma.toml` applies: those beside it, and the one that it names as its entry. */
export function findProjectFiles(folder: string, files: Files): string[] {
  const beside = (namesIn(folder, files) ?? []).filter((name) => isSearched(name) && name.endsWith(".cell"));
  const entry = declaredEntry(folder, files);
  return [...new Set([...beside.map((name) => join(folder, name)), ...(entry === undefined ? [] : [entry])])];
}

function isSearched(name: string): boolean {
  return !name.startsWith(".") && name !== "node_modules";
}
