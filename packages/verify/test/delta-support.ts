/** Deltas between two sets of texts. */
import { structuralDelta } from "../src/delta";

type Texts = Record<string, string | { link: true }>;

function treeOf(texts: Texts) {
  return {
    async list(folder: string) {
      const prefix = folder && `${folder}/`;
      const inside = Object.keys(texts).filter((path) => path.startsWith(prefix));
      const kindOf = (path: string) => (typeof texts[path] === "string" ? "file" : texts[path] ? "symlink" : "folder");
      const names = inside.map((path) => path.slice(prefix.length).split("/")[0]);
      return new Map(names.map((name) => [name, { kind: kindOf(prefix + name) }]));
    },
    read: async (path: string) => new TextEncoder().encode(texts[path] as string),
  };
}

export function deltaOf(base: Texts, head: Texts, withoutProofs = true) {
  const paths = Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
  return structuralDelta({ paths, base: treeOf(base), head: treeOf(head), withoutProofs });
}

export async function sentences(base: Texts, head: Texts, withoutProofs = true) {
  const { changes } = await deltaOf(base, head, withoutProofs);
  return [...new Set(changes.map(({ kind, subject, detail }) => `${kind} ${subject}: ${detail}`))];
}
