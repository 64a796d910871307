/** How the front end reads files. It is synchronous, and may hold text that has not been saved. */
import { basename, dirname, normalize } from "pathe";
import { MAX_SOURCE_BYTES } from "../limits";

export interface Files {
  /** The text of a file, or `undefined` if the path is not one. Throws if it is one but cannot be read. */
  read(path: string): string | undefined;
  /** The names in a folder, or `undefined` if the path is not one. */
  list(path: string): readonly string[] | undefined;
  /** One name for all the paths that lead to the same existing file or folder. */
  identify(path: string): string;
}

/** Thrown by a `Files` that declines to read a file over the limit into memory. */
export class FileTooLarge extends Error {}

/** Files held as texts by path. */
export function memoryFiles(texts: Readonly<Record<string, string>>): Files {
  const identify = (path: string): string => normalize(path).replace(/(?<=.)\/$/, "");
  const files = new Map(Object.entries(texts).map(([path, text]) => [identify(path), text]));
  const folders = new Map<string, Set<string>>();
  for (let path of files.keys()) {
    for (; dirname(path) !== path; path = dirname(path)) {
      folders.set(dirname(path), (folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
    }
  }
  return {
    read: (path) => files.get(identify(path)),
    list(path) {
      const names = folders.get(identify(path));
      return names && [...names];
    },
    identify,
  };
}

/** The part of `node:fs` that `diskFiles` needs. */
export interface FileSystem {
  existsSync(path: string): boolean;
  statSync(path: string): { readonly size: number; isFile(): boolean; isDirectory(): boolean };
  readFileSync(path: string, encoding: "utf8"): string;
  readdirSync(path: string): string[];
  realpathSync(path: string): string;
}

/** Files on disk: `diskFiles(fs)`, with `fs` from `node:fs`. Passing it in keeps this package free of Node. */
export function diskFiles(fs: FileSystem): Files {
  const stat = (path: string): ReturnType<FileSystem["statSync"]> | undefined =>
    fs.existsSync(path) ? fs.statSync(path) : undefined;
  return {
    read(path) {
      const entry = stat(path);
      if (!entry?.isFile()) return undefined;
      if (entry.size > MAX_SOURCE_BYTES) throw new FileTooLarge(path);
      return fs.readFileSync(path, "utf8");
    },
    list: (path) => (stat(path)?.isDirectory() ? fs.readdirSync(path) : undefined),
    identify: (path) => (fs.existsSync(path) ? fs.realpathSync(path) : path),
  };
}
