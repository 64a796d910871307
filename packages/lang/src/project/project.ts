/** Finds the project that an entry file belongs to. */
import { dirname, join } from "pathe";
import { Reporter } from "../diagnostics/reporter";
import { EMPTY_MANIFEST, type Manifest } from "../manifest/manifest";
import { readManifest } from "../manifest/read";
import type { Files } from "./files";
import { readSource } from "./read";

const MANIFEST_NAME = "soma.toml";

export interface Project {
  readonly directory: string;
  readonly manifest: Manifest;
  /** Where imports are looked for after the importing file's own folder. */
  readonly roots: readonly string[];
}

/** A `soma.toml` applies to the programs beside it, and to the one that it names as its entry. */
export function findProject(entry: string, files: Files, reporter: Reporter): Project {
  const home = dirname(entry);
  const own = manifestIn(home, files, reporter);
  const above = own ? undefined : manifestFolderAbove(home, files);
  if (above === undefined) return { directory: home, manifest: own ?? EMPTY_MANIFEST, roots: [home] };
  const manifest = namesAsEntry(above, entry, files) ? manifestIn(above, files, reporter) : undefined;
  return { directory: manifest ? above : home, manifest: manifest ?? EMPTY_MANIFEST, roots: [home, above] };
}

/** The entry file that a folder's `soma.toml` names, whether or not it exists. */
export function declaredEntry(folder: string, files: Files): string | undefined {
  const entry = manifestIn(folder, files, new Reporter())?.package.entry;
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

function manifestIn(folder: string, files: Files, reporter: Reporter): Manifest | undefined {
  const file = readSource(join(folder, MANIFEST_NAME), files, reporter);
  return file && readManifest(file, reporter);
}

function namesAsEntry(folder: string, entry: string, files: Files): boolean {
  const declared = declaredEntry(folder, files);
  return declared !== undefined && files.identify(declared) === files.identify(entry);
}

function manifestFolderAbove(start: string, files: Files): string | undefined {
  const visited = new Set([files.identify(start)]);
  for (let folder = join(start, ".."); ; folder = join(folder, "..")) {
    const identity = files.identify(folder);
    if (visited.has(identity)) return undefined;
    if (readSource(join(folder, MANIFEST_NAME), files, new Reporter())) return folder;
    // A relative path can climb for ever; only a real folder has a root at which to stop.
    if (folder.startsWith("..") && identity === folder) return undefined;
    visited.add(identity);
  }
}
