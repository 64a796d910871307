/** Which programs a path on the command line stands for. */
import { join } from "pathe";
import { Reporter } from "../diagnostics/reporter";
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
  const imports = new Map(paths.map((path) => [files.identify(path), filesOf(path, files)]));
  const importers = new Map<string, string[]>();
  for (const [entry, parts] of imports) {
    for (const part of parts) append(importers, part, entry);
  }
  const order = new Map([...imports.keys()].map((id, index) => [id, index]));
  // Of files that import each other, the first stands for them all.
  const covers = (importer: string, id: string): boolean =>
    !imports.get(id)?.has(importer) || (order.get(importer) ?? 0) < (order.get(id) ?? 0);
  const entries = paths.filter((path) => {
    const id = files.identify(path);
    return !importers.get(id)?.some((importer) => covers(importer, id));
  });
  return new Map(entries.map((path) => [path, imports.get(files.identify(path)) ?? new Set()]));
}

/** The files to which a folder's `soma.toml` applies: those beside it, and the one that it names as its entry. */
export function findProjectFiles(folder: string, files: Files): string[] {
  const beside = (namesIn(folder, files) ?? []).filter((name) => isSearched(name) && name.endsWith(".cell"));
  const entry = declaredEntry(folder, files);
  return [...new Set([...beside.map((name) => join(folder, name)), ...(entry === undefined ? [] : [entry])])];
}

function filesOf(entry: string, files: Files): Set<string> {
  const ignored = new Reporter();
  const { modules } = loadModules(entry, findProject(entry, files, ignored), files, ignored);
  return new Set(modules.map(({ module }) => files.identify(module.file.path)));
}

function isSearched(name: string): boolean {
  return !name.startsWith(".") && name !== "node_modules";
}
