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

export function isSomaFile(path: string): boolean {
  return /\.cell$|(^|\/)soma\.toml$/.test(path);
}

/**
 * What lies behind a symbolic link or in a submodule is unknown, and on disk it could be imported in place of a file
 * that we see. So reading there fails, and a program that looks there does not parse.
 */
export async function snapshotOf(tree: Tree): Promise<Files> {
  const texts: Record<string, string> = {};
  const unknown = new Set<string>();
  const visit = async (path: string, kind: string): Promise<void> => {
    if (kind === "folder") {
      const entries = [...(await tree.list(path))];
      await Promise.all(entries.map(([name, entry]) => visit(path === "" ? name : `${path}/${name}`, entry.kind)));
      return;
    }
    const bytes = kind === "file" && isSomaFile(path) ? await tree.read(path) : undefined;
    if (!bytes && (kind !== "file" || isSomaFile(path))) unknown.add(path);
    // Other files are there by name only, since a folder of them can be imported too.
    texts[path] = bytes ? new TextDecoder().decode(bytes) : "";
  };
  await visit("", "folder");
  return withUnknown(memoryFiles(texts), unknown);
}

function withUnknown(files: Files, unknown: ReadonlySet<string>): Files {
  return {
    ...files,
    read(path) {
      const parts = files.identify(path).split("/");
      // `use x` looks for the folder `x` right after `x.cell`.
      const places = [
        ...parts.map((_, index) => parts.slice(0, index + 1).join("/")),
        parts.join("/").replace(/\.cell$/, ""),
      ];
      const text = files.read(path);
      const blocked = (text === undefined ? places : places.slice(0, -1)).find((place) => unknown.has(place));
      if (blocked !== undefined) throw new Error(`${blocked} is a symbolic link, a submodule or too large`);
      return text;
    },
  };
}
