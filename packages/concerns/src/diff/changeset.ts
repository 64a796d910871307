/** What differs between two trees, shared by every concern that is evaluated on it. */
import { createHash } from "node:crypto";
import { once } from "../cache";
import { firstParent } from "../git/history";
import type { Commit, Entry, Objects } from "../git/objects";
import { diffTrees } from "../git/tree-diff";
import { fromRaw } from "../text";
import { formatFile } from "./canonical";
import { ChangedFile, compareAll, type Side } from "./file";
import { findRenames } from "./renames";

export class Changeset {
  readonly objects: Objects;
  readonly baseTree: string;
  readonly headTree: string;
  /** In byte order of their paths, with a rename still a deletion and an addition. */
  readonly files: readonly ChangedFile[];

  private constructor(objects: Objects, baseTree: string, headTree: string, files: ChangedFile[]) {
    this.objects = objects;
    this.baseTree = baseTree;
    this.headTree = headTree;
    this.files = files;
  }

  static async between(objects: Objects, baseTree: string, headTree: string): Promise<Changeset> {
    const files = (await diffTrees(objects, baseTree, headTree)).map(
      ({ rawPath, before, after }) => new ChangedFile(objects, sideOf(before, rawPath), sideOf(after, rawPath)),
    );
    return new Changeset(objects, baseTree, headTree, files);
  }

  static async ofCommit(objects: Objects, commit: Commit): Promise<Changeset> {
    return Changeset.between(objects, (await firstParent(objects, commit)).tree, commit.tree);
  }

  /** For both halves of each rename, the renamed file that they make together. */
  readonly renames = once(async (): Promise<Map<ChangedFile, ChangedFile>> => {
    const renames = new Map<ChangedFile, ChangedFile>();
    for (const { from, to } of await findRenames(this.files)) {
      const renamed = new ChangedFile(this.objects, from.before, to.after);
      renames.set(from, renamed).set(to, renamed);
    }
    return renames;
  });

  readonly paths = once((): string[] => [...new Set(this.files.map((file) => file.path))]);

  /** The canonical diff. */
  async diff(): Promise<Buffer> {
    const files = (await compareAll(this.files)).values();
    return Buffer.concat(Array.from(files, (file) => Buffer.from(formatFile(file), "latin1")));
  }

  async deltaSha(): Promise<string> {
    const hash = createHash("sha256");
    for (const file of (await compareAll(this.files)).values()) hash.update(formatFile(file), "latin1");
    return hash.digest("hex");
  }
}

function sideOf(entry: Entry | undefined, rawPath: string): Side | undefined {
  return entry && { kind: entry.kind, mode: entry.mode, id: entry.id, rawPath, path: fromRaw(rawPath) };
}
