/** Deltas between two sets of texts. */
import { structuralDelta } from "../src/delta";

export type Texts = Record<string, string | { link: true }>;

/** Like a git tree, it gives entries with the same content the same id. `opened` is told of each path that is read. */
function treeOf(texts: Texts, opened: string[]) {
  const under = (prefix: string) => Object.entries(texts).filter(([path]) => path.startsWith(prefix));
  const entryAt = (path: string) => ({
    kind: typeof texts[path] === "string" ? "file" : texts[path] ? "symlink" : "folder",
    id: JSON.stringify(texts[path] ?? under(`${path}/`)),
  });
  return {
    async list(folder: string) {
      const prefix = folder && `${folder}/`;
      opened.push(prefix);
      const names = under(prefix).map(([path]) => path.slice(prefix.length).split("/")[0]);
      return new Map(names.map((name) => [name, entryAt(prefix + name)]));
    },
    async read(path: string) {
      opened.push(path);
      return new TextEncoder().encode(texts[path] as string);
    },
  };
}

export function requestOf(base: Texts, head: Texts, withoutProofs = true, opened: string[] = []) {
  const paths = Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
  return { paths, base: treeOf(base, opened), head: treeOf(head, opened), withoutProofs };
}

export function deltaOf(base: Texts, head: Texts, withoutProofs = true) {
  return structuralDelta(requestOf(base, head, withoutProofs));
}

export async function sentences(base: Texts, head: Texts, withoutProofs = true) {
  const { changes } = await deltaOf(base, head, withoutProofs);
  return [...new Set(changes.map(({ kind, subject, detail }) => `${kind} ${subject}: ${detail}`))];
}
