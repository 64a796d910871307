/** The repository's files as they are on disk or in one git tree, behind one interface that follows no symlink. */
import type { Dirent } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { memoize } from "../cache";
import type { Entry, EntryKind, Objects } from "../git/objects";
import { SIZE_LIMIT } from "../git/port";
import { fileProblem, type Problem } from "../refusal";

/** Paths are relative to the repository root, with `/`; the root itself is `""`. */
export interface FileTree {
  /** Empty when there is no such folder. In a git tree, an entry whose `id` was seen before need not be read again. */
  list(folder: string): Promise<ReadonlyMap<string, { readonly kind: EntryKind; readonly id?: string }>>;
  /** Undefined when the path is not a regular file within the size limit. */
  read(path: string): Promise<Uint8Array | undefined>;
}

export function joinPath(...parts: string[]): string {
  return posix.join(...parts).replace(/^\.\/?$|\/$/, "");
}

export function parentPath(path: string): string {
  return joinPath(posix.dirname(path));
}

export async function kindOf(files: Pick<FileTree, "list">, path: string): Promise<EntryKind | undefined> {
  return path === "" ? "folder" : (await files.list(parentPath(path))).get(posix.basename(path))?.kind;
}

export function gitTree(objects: Objects, root: string): FileTree {
  const entryAt = async (path: string): Promise<Entry | undefined> =>
    (await list(parentPath(path))).get(posix.basename(path));
  const list = memoize(async (folder: string): Promise<ReadonlyMap<string, Entry>> => {
    const entry = folder === "" ? { kind: "folder", id: root } : await entryAt(folder);
    return entry?.kind === "folder" ? objects.listing(entry.id) : new Map();
  });
  return {
    list,
    async read(path) {
      const entry = await entryAt(path);
      return entry?.kind === "file" ? objects.blob(entry.id) : undefined;
    },
  };
}

export function diskTree(root: string): FileTree {
  const list = memoize(async (folder: string): Promise<Map<string, { kind: EntryKind }>> => {
    if ((await kindOf({ list }, folder)) !== "folder") return new Map();
    const entries = await readdir(join(root, folder), { withFileTypes: true });
    return new Map(entries.map((entry) => [entry.name, { kind: kindOnDisk(entry) }]));
  });
  return {
    list,
    async read(path) {
      if ((await kindOf({ list }, path)) !== "file") return undefined;
      const file = join(root, path);
      const stats = await stat(file);
      return stats.isFile() && stats.size <= SIZE_LIMIT ? readFile(file) : undefined;
    },
  };
}

function kindOnDisk(entry: Dirent): EntryKind {
  return entry.isSymbolicLink() ? "symlink" : entry.isDirectory() ? "folder" : "file";
}

/** The first part of `folder` that is something other than a plain folder. A missing folder is no problem. */
export async function folderProblem(files: FileTree, folder: string): Promise<Problem | undefined> {
  if (folder === "") return undefined;
  const kind = await kindOf(files, folder);
  if (kind === undefined) return folderProblem(files, parentPath(folder));
  return kind === "folder" ? undefined : fileProblem(folder, `this is a ${kind}. Replace it with a real folder.`);
}

export interface TextFile {
  readonly bytes: Uint8Array;
  /** With its byte order mark, if it has one. */
  readonly text: string;
}

/** A file that a person wrote; undefined when there is none. */
export async function readText(files: FileTree, path: string): Promise<TextFile | Problem | undefined> {
  const kind = await kindOf(files, path);
  if (kind === undefined) return undefined;
  if (kind !== "file") return fileProblem(path, `this is a ${kind}. Replace it with a regular file.`);
  const bytes = await files.read(path);
  if (!bytes) return fileProblem(path, "the file is over the limit of 16 MiB.");
  try {
    return { bytes, text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return fileProblem(path, "the file is not UTF-8 text. Save it as UTF-8.");
  }
}
