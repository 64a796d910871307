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

export async function diffTrees(objects: Objects, before: string, after: string): Promise<TreeChange[]> {
  const changes: TreeChange[] = [];
  await collect(objects, { rawPath: "", before: asFolder(before), after: asFolder(after) }, changes);
  return changes.sort((a, b) => compareText(a.rawPath, b.rawPath) || (a.before ? -1 : 1));
}

function asFolder(id: string): Entry {
  return { kind: "folder", mode: "040000", id };
}

async function collect(objects: Objects, folder: TreeChange, changes: TreeChange[]): Promise<void> {
  const [old, current] = await Promise.all([open(objects, folder.before), open(objects, folder.after)]);
  const folders: TreeChange[] = [];
  for (const change of differences(old, current, folder.rawPath)) {
    ((change.before ?? change.after)?.kind === "folder" ? folders : changes).push(change);
  }
  await Promise.all(folders.map((inner) => collect(objects, inner, changes)));
}

async function open(objects: Objects, folder: Entry | undefined): Promise<TreeCursor> {
  return new TreeCursor(folder?.id ?? "", folder ? await objects.tree(folder.id) : Buffer.alloc(0));
}

/** Merges two sorted trees. A folder's path keeps its final slash, which is also how git sorts it. */
function differences(old: TreeCursor, current: TreeCursor, prefix: string): TreeChange[] {
  const found: TreeChange[] = [];
  while (old.record || current.record) {
    if (old.record === current.record) {
      old.next();
      current.next();
      continue;
    }
    const [left, right] = [peek(old, prefix), peek(current, prefix)];
    const order = !left ? 1 : !right ? -1 : compareText(left.rawPath, right.rawPath);
    const [before, after] = [order <= 0 ? left : undefined, order >= 0 ? right : undefined];
    found.push(...pair((before ?? after)?.rawPath ?? "", before?.entry, after?.entry));
    if (before) old.next();
    if (after) current.next();
  }
  return found;
}

function peek(cursor: TreeCursor, prefix: string): { rawPath: string; entry: Entry } | undefined {
  if (!cursor.record) return undefined;
  const [name, entry] = [cursor.rawName(), cursor.entry()];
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
