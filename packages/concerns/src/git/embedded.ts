/** The adapter over isomorphic-git, for editors and machines with no `git`. It reads commits only. */
import fs from "node:fs";
import { join } from "node:path";
import git from "isomorphic-git";
import { hasCode } from "../refusal";
import { beyondEmbedded, findLayout, type Layout, refuseUnreadable, textOf } from "./layout";
import { parseCommit } from "./objects";
import { type GitAdapter, type RawObject, SIZE_LIMIT } from "./port";

interface Store {
  readonly fs: typeof fs;
  readonly gitdir: string;
  readonly cache: object;
}

export async function openEmbedded(folder: string): Promise<GitAdapter> {
  const layout = await findLayout(folder);
  await refuseUnreadable(layout);
  const store = { fs, gitdir: layout.commonDir, cache: {} };
  return {
    root: layout.root,
    commonDir: layout.commonDir,
    read: (id) => readObject(store, id),
    resolve: (revision) => resolveRevision(store, layout, revision),
    expand: (prefix) => expand(store, prefix),
    likelyAncestors: () => Promise.resolve([]),
    withUncommitted: (kind) => Promise.reject(beyondEmbedded(`a ${kind} head, only commits (--head REV)`)),
    close: () => Promise.resolve(),
  };
}

async function readObject(store: Store, id: string): Promise<RawObject | undefined> {
  const found = await git.readObject({ ...store, oid: id, format: "content" }).catch(ifNotFound);
  if (found?.format !== "content") return undefined;
  const { buffer, byteOffset, byteLength } = found.object;
  const oversized = found.type === "blob" && byteLength > SIZE_LIMIT;
  return { type: found.type, content: oversized ? undefined : Buffer.from(buffer, byteOffset, byteLength) };
}

async function expand(store: Store, prefix: string): Promise<string[]> {
  try {
    return [await git.expandOid({ ...store, oid: prefix })];
  } catch (error) {
    return error instanceof git.Errors.AmbiguousError ? error.data.matches : (ifNotFound(error) ?? []);
  }
}

/** A name, then any number of `~N` and `^N` steps. */
async function resolveRevision(store: Store, layout: Layout, revision: string): Promise<string | undefined> {
  const [, name, steps = ""] = /^([^~^:{}]+)((?:[~^]\d*)*)$/.exec(revision) ?? [];
  if (name === undefined) throw beyondEmbedded(`the revision syntax of '${revision}'`);
  let id = await peel(store, await resolveName(store, layout, name));
  for (const [, operator, digits] of steps.matchAll(/([~^])(\d*)/g)) {
    const number = digits ? Number(digits) : 1;
    if (operator === "^" && number > 0) id = await parentOf(store, id, number - 1);
    if (operator === "~") for (let step = 0; step < number && id; step++) id = await parentOf(store, id, 0);
  }
  return peel(store, id);
}

async function resolveName(store: Store, layout: Layout, name: string): Promise<string | undefined> {
  const isHead = name === "HEAD" || name === "@";
  const ref = isHead ? (await textOf(join(layout.gitDir, "HEAD"))).replace(/^ref: /, "") : name;
  const id = await git.resolveRef({ ...store, ref }).catch(ifNotFound);
  if (id !== undefined || !/^[0-9a-f]{4,40}$/i.test(name)) return id;
  const matches = await expand(store, name.toLowerCase());
  const commits = (await Promise.all(matches.map((match) => peel(store, match)))).filter(Boolean);
  return commits.length === 1 ? commits[0] : undefined;
}

/** Follows annotated tags to a commit. Reading it also proves that it exists, which isomorphic-git leaves open. */
async function peel(store: Store, id: string | undefined): Promise<string | undefined> {
  const object = id === undefined ? undefined : await readObject(store, id);
  if (object?.type === "tag") return peel(store, /^object (\w+)/.exec(String(object.content))?.[1]);
  return object?.type === "commit" ? id : undefined;
}

async function parentOf(store: Store, id: string | undefined, index: number): Promise<string | undefined> {
  if (id === undefined) return undefined;
  const content = (await readObject(store, id))?.content;
  return content && parseCommit(id, content).parents[index];
}

function ifNotFound(error: unknown): undefined {
  if (hasCode(error, "NotFoundError")) return undefined;
  throw beyondEmbedded(`this repository (${error instanceof Error ? error.message : error}), which may be damaged`);
}
