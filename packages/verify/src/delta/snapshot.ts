/** The Soma files of one version of a repository, read without a checkout. */
import { type Files, memoryFiles } from "@soma/lang";

/** Browsers and Node both have it, and this package takes its types from neither. */
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

/** Paths are relative to the root and use `/`; the root is `""`. A git tree of `@soma/concerns` fits. */
export interface Tree {
  /** An entry's kind is `file`, `folder`, or anything else for a link of some sort. */
  list(folder: string): Promise<ReadonlyMap<string, { readonly kind: string }>>;
  /** Nothing for a file that is too large. */
  read(path: string): Promise<Uint8Array | undefined>;
}

export interface Snapshot {
  readonly files: Files;
  /** The folders that have a `soma.toml`, in order. The root is `.`. */
  readonly projects: ReadonlySet<string>;
  mentions(path: string, word: string): boolean;
}

export function isSomaFile(path: string): boolean {
  return path.endsWith(".cell") || isManifest(path);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0)) || ".";
}

/** Nothing if its folder is missing too. An entry that alone is missing counts as a file. */
export async function kindAt(tree: Tree, path: string): Promise<string | undefined> {
  const cut = path.lastIndexOf("/");
  const entries = await tree.list(path.slice(0, Math.max(cut, 0)));
  return entries.size === 0 ? undefined : (entries.get(path.slice(cut + 1))?.kind ?? "file");
}

/**
 * What lies behind a symbolic link or in a submodule is unknown, and on disk it could be imported in place of a file
 * that we see. So reading there fails, and a program that looks there does not parse.
 */
export async function snapshotOf(tree: Tree): Promise<Snapshot> {
  const texts = new Map<string, string>();
  const unknown = new Set<string>();
  const decoder = new TextDecoder();
  const readFile = async (path: string, kind: string): Promise<void> => {
    const bytes = kind === "file" ? await tree.read(path) : undefined;
    if (!bytes) unknown.add(path);
    texts.set(path, bytes ? decoder.decode(bytes) : "");
  };
  const readFolder = async (folder: string): Promise<void> => {
    const pathOf = (name: string): string => (folder === "" ? name : `${folder}/${name}`);
    // A folder without Soma files can be imported too, so it must exist.
    texts.set(pathOf(".keep"), "");
    const entries = [...(await tree.list(folder))].filter(([name, { kind }]) => kind !== "file" || isSomaFile(name));
    await Promise.all(
      entries.map(([name, { kind }]) => (kind === "folder" ? readFolder(pathOf(name)) : readFile(pathOf(name), kind))),
    );
  };
  await readFolder("");
  const files = memoryFiles(Object.fromEntries(texts));
  const projects = new Set([...texts.keys()].filter(isManifest).map(folderOf).sort());
  return {
    files: unknown.size > 0 ? withUnknown(files, unknown) : files,
    projects,
    mentions: (path, word) => texts.get(path)?.includes(word) ?? false,
  };
}

function isManifest(path: string): boolean {
  return path === "soma.toml" || path.endsWith("/soma.toml");
}

function withUnknown(files: Files, unknown: ReadonlySet<string>): Files {
  return {
    ...files,
    read(path) {
      const parts = files.identify(path).split("/");
      const places = parts.map((_, index) => parts.slice(0, index + 1).join("/"));
      const text = files.read(path);
      // `use x` looks for the folder `x` right after `x.cell`.
      if (text === undefined) places.push(parts.join("/").replace(/\.cell$/, ""));
      const blocked = places.find((place) => unknown.has(place));
      if (blocked !== undefined) throw new Error(`${blocked} is a symbolic link, a submodule or too large`);
      return text;
    },
  };
}
