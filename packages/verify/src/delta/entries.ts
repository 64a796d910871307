/** The programs of one version of a repository. A program is checked only once something asks for it. */
import { type Checked, check, type Files, findCellFiles, findEntry, programsAmong } from "@soma/lang";
import { append } from "../append";
import type { Forms } from "./form";
import { folderOf, type Snapshot } from "./snapshot";
import { Version } from "./version";

export class Entry {
  /** Its sources, and the places of the `soma.toml` files that bear on it. */
  readonly files: readonly string[];
  /** The nearest folder with a `soma.toml`, else the root. */
  readonly home: string;
  #checked: Checked | undefined;
  #version: Version | undefined;

  constructor(
    readonly path: string,
    readonly sources: readonly string[],
    /** The folders in which a command takes this program when it is given none. */
    readonly mainOf: readonly string[],
    private readonly snapshot: Snapshot,
    private readonly forms: Forms,
  ) {
    this.home = homeOf(folderOf(path), snapshot);
    this.files = [...new Set([...sources, ...[folderOf(path), ...mainOf].map(manifestIn)])];
  }

  get isMain(): boolean {
    return this.mainOf.length > 0;
  }

  /** A command that searches a folder above it passes it over. */
  get isHidden(): boolean {
    return /(^|\/)(\.|node_modules\/)/.test(this.path);
  }

  get checked(): Checked {
    this.#checked ??= check(this.path, this.snapshot.files);
    return this.#checked;
  }

  get version(): Version {
    this.#version ??= new Version(this.checked.program, this.forms);
    return this.#version;
  }
}

/** Whatever a command would start from: a file that nothing imports, a folder's entry, or a file with tests. */
export function entriesOf(snapshot: Snapshot, forms: Forms): Entry[] {
  const outlines = outlinesOf(snapshot.files);
  const roots = new Set([".", ...snapshot.projects]);
  const found = [...new Set([...roots].flatMap((root) => findCellFiles(root, outlines)))];
  const mains = mainsOf(new Set([...roots, ...found.map(folderOf)]), outlines);
  const programs = programsAmong(found, outlines);
  const entryAt = (path: string): Entry => {
    const sources = programs.get(path) ?? programsAmong([path], outlines).get(path) ?? [];
    return new Entry(path, [...new Set([path, ...sources])], mains.get(path) ?? [], snapshot, forms);
  };
  return [...new Set([...found, ...mains.keys()])]
    .filter(
      (path) =>
        programs.has(path) || mains.has(path) || (snapshot.mentions(path, "test") && hasTests(path, snapshot.files)),
    )
    .map(entryAt);
}

export function isInside(folder: string, path: string): boolean {
  return folder === "." || path.startsWith(`${folder}/`);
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

function hasTests(path: string, files: Files): boolean {
  const { cells } = check(path, files).program;
  return [...cells.values()].some(({ kind, imported }) => kind === "test" && !imported);
}

function homeOf(folder: string, snapshot: Snapshot): string {
  return folder === "." || snapshot.projects.has(folder) ? folder : homeOf(folderOf(folder), snapshot);
}

function manifestIn(folder: string): string {
  return folder === "." ? "soma.toml" : `${folder}/soma.toml`;
}

/** The files, cut short where nothing more can bear on what imports what, so that finding programs parses little. */
function outlinesOf(files: Files): Files {
  return {
    ...files,
    read(path) {
      const text = files.read(path);
      return text && (path.endsWith(".cell") ? importsIn(text) : entrySettingIn(text));
    },
  };
}

function importsIn(source: string): string {
  return cutAfterLast(/\buse\b/g, source, "\ncell ");
}

/** A key may be spelled with escapes, and a long string may hold what looks like a table. */
function entrySettingIn(manifest: string): string {
  return cutAfterLast(/entry|\\|"""|'''/g, manifest, "\n[");
}

/** Up to the first `boundary` after the last match, and nothing if there is no match. */
function cutAfterLast(pattern: RegExp, text: string, boundary: string): string {
  const last = [...text.matchAll(pattern)].at(-1);
  const end = last ? text.indexOf(boundary, last.index) : 0;
  return end < 0 ? text : text.slice(0, end).trimEnd();
}
