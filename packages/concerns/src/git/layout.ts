/** Finds a repository's folders without the `git` program, and refuses the layouts that isomorphic-git misreads. */
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { ifMissing, Refusal } from "../refusal";

export interface Layout {
  readonly root: string;
  /** Holds this worktree's `HEAD`. */
  readonly gitDir: string;
  /** Holds objects and refs; differs from `gitDir` in a linked worktree. */
  readonly commonDir: string;
}

/** The nearest folder with a `.git`, which is the one name that no commit can hold. */
export async function findRoot(folder: string): Promise<string | undefined> {
  if (await stat(join(folder, ".git")).catch(ifMissing)) return folder;
  return folder === dirname(folder) ? undefined : findRoot(dirname(folder));
}

export function notARepository(folder: string): Refusal {
  return new Refusal(`${folder} is not in a git working tree. Run this inside one, or create one with 'git init'.`);
}

export async function findLayout(folder: string): Promise<Layout> {
  const root = await findRoot(folder);
  if (root === undefined) throw notARepository(folder);
  const dotGit = join(root, ".git");
  const isFolder = (await stat(dotGit)).isDirectory();
  const gitDir = isFolder ? dotGit : resolve(root, (await textOf(dotGit)).replace(/^gitdir: /, ""));
  return { root, gitDir, commonDir: resolve(gitDir, await textOf(join(gitDir, "commondir"))) };
}

export function beyondEmbedded(feature: string): Refusal {
  return new Refusal(`The embedded git adapter cannot read ${feature}. Use the system adapter (--git system).`);
}

export async function refuseUnreadable({ commonDir }: Layout): Promise<void> {
  const config = await textOf(join(commonDir, "config"));
  if (/^\s*objectformat\s*=\s*sha256/im.test(config)) throw beyondEmbedded("a SHA-256 repository");
  if (/^\s*refstorage\s*=\s*reftable/im.test(config)) throw beyondEmbedded("a reftable repository");
  if (/^\s*(partialclone\s*=|promisor\s*=\s*true)/im.test(config)) throw beyondEmbedded("a partial clone");
  if (await textOf(join(commonDir, "objects", "info", "alternates"))) {
    throw beyondEmbedded("a repository with alternates");
  }
  const packs = join(commonDir, "objects", "pack");
  for (const name of (await readdir(packs).catch(ifMissing)) ?? []) {
    if ((await stat(join(packs, name))).size >= 2 ** 31) throw beyondEmbedded("a pack over 2 GiB");
  }
}

/** Empty when the file is missing. */
export async function textOf(path: string): Promise<string> {
  return (await readFile(path, "utf8").catch(ifMissing))?.trim() ?? "";
}
