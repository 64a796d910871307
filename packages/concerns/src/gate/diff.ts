/** The exact bytes that `delta_sha` hashes, for a commit or for the changeset of a check. */
import { buffer } from "node:stream/consumers";
import { Changeset } from "../diff/changeset";
import { gitOf, type Repository } from "../git/repository";
import { sha256 } from "../text";
import { withChange } from "./change";
import type { ChangeOptions } from "./revisions";

export interface CanonicalDiff {
  readonly bytes: Uint8Array;
  readonly delta_sha: string;
}

/** A `commit` is compared with its first parent. Anything else is the changeset that `checkConcerns` would see. */
export async function canonicalDiff(
  repository: Repository,
  target: { readonly commit: string } | ChangeOptions,
): Promise<CanonicalDiff> {
  const git = gitOf(repository);
  const bytes = await ("commit" in target
    ? buffer((await Changeset.ofCommit(git.objects, await git.commit(target.commit))).diff())
    : withChange(git, target, ({ changeset }) => buffer(changeset.diff())));
  return { bytes, delta_sha: sha256(bytes) };
}
