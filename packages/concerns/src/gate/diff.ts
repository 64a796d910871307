/** A changeset itself, for a reader: the exact bytes that `delta_sha` hashes, or its two trees. */
import { Changeset } from "../diff/changeset";
import type { DeltaRequest } from "../files/delta";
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
    ? (await Changeset.ofCommit(git.objects, await git.commit(target.commit))).diff()
    : withChange(git, target, ({ changeset }) => changeset.diff()));
  return { bytes, delta_sha: sha256(bytes) };
}

/** Lends `use` the changeset that `checkConcerns` would see, as a source of deltas is given it. */
export function readChangeset<Result>(
  repository: Repository,
  options: ChangeOptions,
  use: (request: DeltaRequest) => Promise<Result>,
): Promise<Result> {
  return withChange(gitOf(repository), options, ({ changeset, baseFiles, headFiles }) =>
    use({ paths: changeset.paths(), base: baseFiles, head: headFiles }),
  );
}
