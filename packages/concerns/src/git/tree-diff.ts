/** The files that differ between two trees. Folders that are the same on both sides are never read. */
import { Refusal } from "../refusal";
import { compareText, fromRaw } from "../text";
import { type Entry, type Objects, TreeCursor } from "./objects";

/** A file that changes kind, say to a symlink, is two of these, as in git: its deletion and then an addition. */
export interface TreeChange {
  /** The path's bytes, as a latin1 string. */
  readonly rawPath: string;
  readonly before: Entry | undefined;
  readonly after: Entry | undefined;
}

const EMPTY = Buffer.alloc(0);

/** A level of folders at a time, so that git is asked for all their trees together. */
export async function diffTrees(objects: Objects, before: string, after: string): Promise<TreeChange[]> {
  const changes: TreeChange[] = [];
  let level: TreeChange[] = [{ rawPath: "", before: asFolder(before), after: asFolder(after) }];
  while (level.length > 0) {
    const folders = level;
    const [old, current] = await Promise.all([
      readTrees(objects, folders, "before"),
      readTrees(objects, folders, "after"),
    ]);
    level = [];
    for (const [index, folder] of folders.entries()) {
      for (const change of differences(folder, old[index], current[index])) {
        ((change.before ?? change.after)?.kind === "folder" ? level : changes).push(change);
      }
    }
  }
  return changes.sort((a, b) => compareText(a.rawPath, b.rawPath) || (a.before ? -1 : 1));
}

function readTrees(objects: Objects, folders: TreeChange[], side: "before" | "after"): Promise<(Buffer | undefined)[]> {
  return Promise.all(folders.map((folder) => folder[side] && objects.tree(folder[side].id)));
}

function asFolder(id: string): Entry {
  return { kind: "folder", mode: "040000", id };
}

/** Merges two sorted trees. A folder's path keeps its final slash, which is also how git sorts it. */
function differences(folder: TreeChange, oldTree: Buffer = EMPTY, newTree: Buffer = EMPTY): TreeChange[] {
  const old = new TreeCursor(folder.before?.id ?? "", oldTree);
  const current = new TreeCursor(folder.after?.id ?? "", newTree);
  const found: TreeChange[] = [];
  while (old.record || current.record) {
    if (old.record === current.record) {
      old.next();
      current.next();
      continue;
    }
    const left = peek(old, folder.rawPath);
    const right = peek(current, folder.rawPath);
    const order = !left ? 1 : !right ? -1 : compareText(left.rawPath, right.rawPath);
    const before = order <= 0 ? left : undefined;
    const after = order >= 0 ? right : undefined;
    found.push(...pair((before ?? after)?.rawPath ?? "", before?.entry, after?.entry));
    if (before) old.next();
    if (after) current.next();
  }
  return found;
}

function peek(cursor: TreeCursor, prefix: string): { rawPath: string; entry: Entry } | undefined {
  if (!cursor.record) return undefined;
  const name = cursor.rawName();
  const entry = cursor.entry();
  // Git never writes such a name, and it would put a file outside every glob.
  if (/^\.{0,2}$|\//.test(name)) throw new Refusal(`A tree holds the invalid name '${fromRaw(prefix + name)}'.`);
  return { rawPath: prefix + name + (entry.kind === "folder" ? "/" : ""), entry };
}

function pair(rawPath: string, before: Entry | undefined, after: Entry | undefined): TreeChange[] {
  if (before && after && before.kind !== after.kind) {
    return [...pair(rawPath, before, undefined), ...pair(rawPath, undefined, after)];
  }
  return before?.id === after?.id && before?.mode === after?.mode ? [] : [{ rawPath, before, after }];
}
