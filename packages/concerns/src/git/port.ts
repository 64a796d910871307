/**
 * All that the package asks of git: names and raw objects. History order, merge bases and diffs are computed above
 * this port, once for both adapters, so no git version, setting, attribute, graft or replacement can change them.
 */

/** A file larger than this is matched on its path and its change only. */
export const SIZE_LIMIT = 16 * 1024 * 1024;

export interface RawObject {
  readonly type: string;
  /** Left out for a blob over the size limit. */
  readonly content: Buffer | undefined;
}

/** Reads an object by its full id; undefined when the repository does not have it. */
export type ReadObject = (id: string) => Promise<RawObject | undefined>;

export type Uncommitted = "staged" | "working-tree";

export interface GitAdapter {
  /** The real path of the working tree's top folder. */
  readonly root: string;
  /** The folder that linked worktrees share, which holds `info/exclude`. */
  readonly commonDir: string;
  readonly read: ReadObject;
  /** The commit that a revision names, with tags peeled. */
  resolve(revision: string): Promise<string | undefined>;
  /** The objects whose id begins with `prefix`. A branch or tag of that name is not one of them. */
  expand(prefix: string): Promise<string[]>;
  /** Up to `most` commits that a walk back from `id` will probably need. Only a hint: it may be empty. */
  likelyAncestors(id: string, most: number): Promise<string[]>;
  /** Lends `use` a tree of what is not committed yet, leaving out untracked files under the folder `ignored`. */
  withUncommitted<T>(
    kind: Uncommitted,
    ignored: string,
    use: (tree: string, read: ReadObject) => Promise<T>,
  ): Promise<T>;
  close(): Promise<void>;
}
