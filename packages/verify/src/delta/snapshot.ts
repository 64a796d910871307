/**
 * The Soma files of one version of a repository, read without a checkout. A version shares with the one read before
 * it every file and folder that has the same id, so reading it costs as much as the two differ.
 */
import { type Files, memoryFiles } from "@soma/lang";
import { SomaFile } from "./soma-file";

/** Browsers and Node both have it, and this package takes its types from neither. */
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

/** Paths are relative to the root and use `/`; the root is `""`. A git tree of `@soma/concerns` fits. */
export interface Tree {
  list(folder: string): Promise<ReadonlyMap<string, TreeEntry>>;
  /** Nothing for a file that is too large. */
  read(path: string): Promise<Uint8Array | undefined>;
}

interface TreeEntry {
  /** `file`, `folder`, or anything else for a link of some sort. */
  readonly kind: string;
  /** A hash of its content, if the tree has one. */
  readonly id?: string;
}

export class Folder {
  constructor(
    readonly listing: ReadonlyMap<string, TreeEntry>,
    /** Everything in it but the files that are not Soma's. */
    readonly children: ReadonlyMap<string, Folder | SomaFile>,
    /** One object for successive versions in which the same files exist, and import the same. */
    readonly outline: object,
  ) {}
}

const { identify } = memoryFiles({});

export function isSomaFile(path: string): boolean {
  return path.endsWith(".cell") || path === "soma.toml" || path.endsWith("/soma.toml");
}

/** Nothing if its folder is missing too. An entry that alone is missing counts as a file. */
export async function kindAt(tree: Tree, path: string): Promise<string | undefined> {
  const cut = path.lastIndexOf("/");
  const entries = await tree.list(path.slice(0, Math.max(cut, 0)));
  return entries.size === 0 ? undefined : (entries.get(path.slice(cut + 1))?.kind ?? "file");
}

export async function readFolder(tree: Tree, folder: string, earlier: Folder | undefined): Promise<Folder> {
  const listing = await tree.list(folder);
  const readChild = async (name: string, { kind }: TreeEntry): Promise<Folder | SomaFile> => {
    const [path, old] = [folder === "" ? name : `${folder}/${name}`, earlier?.children.get(name)];
    if (kind === "folder") return readFolder(tree, path, old instanceof Folder ? old : undefined);
    const bytes = kind === "file" ? await tree.read(path) : undefined;
    return new SomaFile(path, bytes && new TextDecoder().decode(bytes));
  };
  const children = new Map<string, Folder | SomaFile>();
  const reading: Promise<unknown>[] = [];
  for (const [name, entry] of listing) {
    if (entry.kind === "file" && !isSomaFile(name)) continue;
    const kept = isSameEntry(entry, earlier?.listing.get(name)) && earlier?.children.get(name);
    if (kept) children.set(name, kept);
    else reading.push(readChild(name, entry).then((child) => children.set(name, child)));
  }
  await Promise.all(reading);
  return new Folder(listing, children, earlier && haveOneOutline(children, earlier.children) ? earlier.outline : {});
}

function haveOneOutline(some: Folder["children"], others: Folder["children"]): boolean {
  return (
    some.size === others.size &&
    [...some].every(([name, { outline }]) => others.has(name) && others.get(name)?.outline === outline)
  );
}

function isSameEntry({ kind, id }: TreeEntry, other: TreeEntry | undefined): boolean {
  return id !== undefined && id === other?.id && kind === other.kind;
}

/** What is at a path. If a part of the path is a file, that is the result. */
export function nodeAt(root: Folder, path: string): Folder | SomaFile | undefined {
  let node: Folder | SomaFile | undefined = root;
  for (const name of path === "." ? [] : path.split("/")) if (node instanceof Folder) node = node.children.get(name);
  return node;
}

/**
 * What lies behind a symbolic link or in a submodule is unknown, and on disk it could be imported in place of a file
 * that we see. So reading there fails, and a program that looks there does not parse.
 */
export function filesIn(root: Folder, textOf: (file: SomaFile) => string | undefined): Files {
  return {
    identify,
    list(path) {
      const node = nodeAt(root, identify(path));
      return node instanceof Folder ? [...node.children.keys()] : undefined;
    },
    read(written) {
      const path = identify(written);
      // `use x` looks for the folder `x` right after `x.cell`.
      const node = nodeAt(root, path) ?? nodeAt(root, path.replace(/\.cell$/, ""));
      if (!(node instanceof SomaFile)) return undefined;
      if (node.text === undefined) throw new Error(`${node.path} is a symbolic link, a submodule or too large`);
      return node.path === path ? textOf(node) : undefined;
    },
  };
}
