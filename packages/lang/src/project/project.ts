/** Finds the project that an entry file belongs to. */
import { dirname, join } from "pathe";
import { Reporter } from "../diagnostics/reporter";
import { EMPTY_MANIFEST, type Manifest } from "../manifest/manifest";
import { readManifest } from "../manifest/read";
import type { Files } from "./files";
import { readSource } from "./read";

export const MANIFEST_NAME = "soma.toml";

export interface Project {
  readonly directory: string;
  readonly manifest: Manifest;
  /** Where imports are looked for after the importing file's own folder. */
  readonly roots: readonly string[];
}

/** A `soma.toml` applies to the programs beside it, and to the one that it names as its entry. */
export function findProject(entry: string, files: Files, reporter: Reporter): Project {
  const home = dirname(entry);
  const above = nearestManifestFolder(home, files);
  const directory = above !== undefined && namesAsEntry(above, entry, files) ? above : home;
  const roots = [...new Set([home, above ?? home])];
  return { directory, manifest: manifestIn(directory, files, reporter), roots };
}

/** The entry file that a folder's `soma.toml` names, whether or not it exists. */
export function declaredEntry(folder: string, files: Files): string | undefined {
  const { entry } = manifestIn(folder, files, new Reporter()).package;
  return entry === undefined ? undefined : join(folder, entry);
}

/** A folder that may not be read holds nothing that we could use. */
export function namesIn(folder: string, files: Files): readonly string[] | undefined {
  try {
    return files.list(folder)?.toSorted();
  } catch {
    return undefined;
  }
}

function manifestIn(folder: string, files: Files, reporter: Reporter): Manifest {
  const file = readSource(join(folder, MANIFEST_NAME), files, reporter);
  return file ? readManifest(file, reporter) : EMPTY_MANIFEST;
}

function namesAsEntry(folder: string, entry: string, files: Files): boolean {
  if (folder === dirname(entry)) return true;
  const declared = declaredEntry(folder, files);
  return declared !== undefined && files.identify(declared) === files.identify(entry);
}

function nearestManifestFolder(start: string, files: Files): string | undefined {
  const visited = new Set<string>();
  for (let folder = start; !visited.has(files.identify(folder)); folder = join(folder, "..")) {
    if (readSource(join(folder, MANIFEST_NAME), files, new Reporter())) return folder;
    // A relative path can climb for ever; only a real folder has a root at which to stop.
    if (folder.startsWith("..") && files.identify(folder) === folder) break;
    visited.add(files.identify(folder));
  }
  return undefined;
}
