/** Commits, trees and blobs, parsed from the raw objects of either adapter. */
import { memoize, memoizeRecent } from "../cache";
import { Refusal } from "../refusal";
import { fromRaw } from "../text";
import type { ReadObject } from "./port";

export interface Commit {
  readonly id: string;
  readonly tree: string;
  /** As the commit records them: in a shallow clone they may be missing from the repository. */
  readonly parents: readonly string[];
  /** The committer's time, in seconds. */
  readonly time: number;
  readonly subject: string;
}

export type EntryKind = "file" | "folder" | "symlink" | "submodule";

export interface Entry {
  readonly kind: EntryKind;
  readonly mode: string;
  readonly id: string;
}

export interface Objects {
  commit(id: string): Promise<Commit | undefined>;
  /** The tree's raw bytes, for `TreeCursor`. */
  tree(id: string): Promise<Buffer>;
  /** The tree's entries by name. Trees that share a folder share its listing. */
  listing(id: string): Promise<ReadonlyMap<string, Entry>>;
  /** Undefined when the blob is over the size limit. */
  blob(id: string): Promise<Buffer | undefined>;
}

/** Walking history reads each object twice, as one commit's old side and as an earlier one's new side. */
const CACHE_BYTES = 16 * 1024 * 1024;
const CACHE_ENTRIES = 50_000;

export function parseObjects(read: ReadObject): Objects {
  const content = async (id: string): Promise<Buffer | undefined> => {
    const object = await read(id);
    if (!object) throw new Refusal(`The repository lacks the object ${id}. Fetch it again, or run 'git fsck'.`);
    return object.content;
  };
  const treeContent = async (id: string): Promise<Buffer> => {
    const bytes = await content(id);
    if (!bytes) throw damagedTree(id);
    return bytes;
  };
  const weigh = (bytes: Buffer | undefined): number => 256 + (bytes?.length ?? 0);
  const tree = memoizeRecent(treeContent, CACHE_BYTES / 4, weigh);
  return {
    commit: memoize(async (id: string) => {
      const object = await read(id);
      return object?.type === "commit" && object.content ? parseCommit(id, object.content) : undefined;
    }),
    tree,
    listing: memoizeRecent(
      async (id) => entriesOf(new TreeCursor(id, await tree(id))),
      CACHE_ENTRIES,
      (entries) => entries.size,
    ),
    blob: memoizeRecent(content, CACHE_BYTES, weigh),
  };
}

function entriesOf(cursor: TreeCursor): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (; cursor.record; cursor.next()) entries.set(fromRaw(cursor.rawName()), cursor.entry());
  return entries;
}

export function parseCommit(id: string, content: Buffer): Commit {
  const blankLine = content.indexOf("\n\n");
  const headerEnd = blankLine < 0 ? content.length : blankLine;
  const header = content.toString("latin1", 0, headerEnd + 1);
  // Git takes parents only from the lines that directly follow the tree.
  const [, tree, parents = ""] = /^tree ([0-9a-f]+)\n((?:parent [0-9a-f]+\n)*)/.exec(header) ?? [];
  if (!tree) throw new Refusal(`The commit ${id} is damaged. Run 'git fsck'.`);
  const subjectEnd = content.indexOf("\n", headerEnd + 2);
  return {
    id,
    tree,
    parents: parents.match(/[0-9a-f]{40,}/g) ?? [],
    time: Number(/\ncommitter [^\n]*> (\d+)/.exec(header)?.[1] ?? 0),
    subject: content.toString("utf8", headerEnd + 2, subjectEnd < 0 ? content.length : subjectEnd),
  };
}

/** Steps through a tree's records, `<mode> <name>\0<id>`, decoding only those that are asked for. */
export class TreeCursor {
  readonly #id: string;
  readonly #bytes: Buffer;
  readonly #text: string;
  #start = 0;
  #nameEnd = 0;
  /** The current record, for comparing; empty past the last. */
  record = "";

  constructor(id: string, bytes: Buffer) {
    this.#id = id;
    this.#bytes = bytes;
    this.#text = bytes.toString("latin1");
    this.next();
  }

  next(): void {
    this.#start += this.record.length;
    this.#nameEnd = this.#text.indexOf("\0", this.#start);
    if (this.#nameEnd < 0 && this.#start < this.#text.length) throw damagedTree(this.#id);
    this.record = this.#nameEnd < 0 ? "" : this.#text.slice(this.#start, this.#nameEnd + 1 + this.#id.length / 2);
  }

  rawName(): string {
    return this.#text.slice(this.#text.indexOf(" ", this.#start) + 1, this.#nameEnd);
  }

  entry(): Entry {
    const id = this.#bytes.toString("hex", this.#nameEnd + 1, this.#start + this.record.length);
    const mode = Number.parseInt(this.record, 8);
    switch (mode & 0o170000) {
      case 0o040000:
        return { kind: "folder", mode: "040000", id };
      case 0o100000:
        return { kind: "file", mode: mode & 0o100 ? "100755" : "100644", id };
      case 0o120000:
        return { kind: "symlink", mode: "120000", id };
      default:
        return { kind: "submodule", mode: "160000", id };
    }
  }
}

function damagedTree(id: string): Refusal {
  return new Refusal(`The tree ${id} is damaged. Run 'git fsck'.`);
}
