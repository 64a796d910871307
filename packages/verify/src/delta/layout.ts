/** Where the programs of a repository start, and which files they have. Only the outlines of files bear on that. */
import { type Files, findCellFiles, findEntry } from "@soma/lang";
import { programsAmong } from "@soma/lang/internal";
import { append, remembered } from "../collections";
import { Folder, filesIn } from "./snapshot";

export interface Start {
  readonly path: string;
  readonly sources: readonly string[];
  /** Its sources, and the places of the `soma.toml` files that bear on it. */
  readonly files: readonly string[];
  /** The folders in which a command takes this program when it is given none. */
  readonly mainOf: readonly string[];
  /** The nearest folder with a `soma.toml`, else the root, which is `.`. */
  readonly home: string;
  /** The same in two versions if its imports lead to the same files, and it is the entry of the same folders. */
  readonly key: string;
}

export interface Layout {
  /** In the order of a search: every `.cell` file, and every entry that a `soma.toml` names. */
  readonly paths: readonly string[];
  /** Whether a command would start from it even if it had no tests: nothing imports it, or it is a folder's entry. */
  isProgram(path: string): boolean;
  startAt(path: string): Start;
}

export function layoutOf(root: Folder): Layout {
  const outlines = filesIn(root, ({ outline }) => outline);
  const projects = new Set([".", ...projectsIn(root, "").sort()]);
  const found = [...new Set([...projects].flatMap((project) => findCellFiles(project, outlines)))];
  const mains = mainsOf(new Set([...projects, ...found.map(folderOf)]), outlines);
  const programs = programsAmong(found, outlines);
  const starts = new Map<string, Start>();
  const describe = (path: string): Start => {
    const sources = [...new Set([path, ...(programs.get(path) ?? programsAmong([path], outlines).get(path) ?? [])])];
    const mainOf = mains.get(path) ?? [];
    const files = [...new Set([...sources, ...[folderOf(path), ...mainOf].map(manifestIn)])];
    return {
      path,
      sources,
      files,
      mainOf,
      home: homeOf(folderOf(path), projects),
      key: JSON.stringify([files, mainOf]),
    };
  };
  return {
    paths: [...new Set([...found, ...mains.keys()])],
    isProgram: (path) => programs.has(path) || mains.has(path),
    startAt: (path) => remembered(starts, path, describe),
  };
}

export function isInside(folder: string, path: string): boolean {
  return folder === "." || path.startsWith(`${folder}/`);
}

/** The folders that have a `soma.toml`. */
function projectsIn({ children }: Folder, prefix: string): string[] {
  return [...children].flatMap(([name, child]) => {
    if (child instanceof Folder) return projectsIn(child, `${prefix}${name}/`);
    return name === "soma.toml" ? [folderOf(child.path)] : [];
  });
}

/** Each entry file, with the folders whose entry it is. */
function mainsOf(folders: Iterable<string>, files: Files): Map<string, string[]> {
  const mains = new Map<string, string[]>();
  for (const folder of folders) {
    const entry = findEntry(folder, files);
    if (entry !== undefined) append(mains, entry, folder);
  }
  return mains;
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0)) || ".";
}

function homeOf(folder: string, projects: ReadonlySet<string>): string {
  return projects.has(folder) ? folder : homeOf(folderOf(folder), projects);
}

function manifestIn(folder: string): string {
  return folder === "." ? "soma.toml" : `${folder}/soma.toml`;
}
