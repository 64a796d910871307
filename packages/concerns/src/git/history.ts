/** Walks history in the order of `git rev-list`: newest committer time first, ties in the order found. */
import { Refusal } from "../refusal";
import { count, shortId } from "../text";
import type { Commit, Objects } from "./objects";

export const FETCH_HISTORY = "Run 'git fetch --unshallow' (in GitHub Actions, check out with fetch-depth: 0).";

/** Commits that wait for their turn. The newest is last, so that taking it is cheap. */
export class CommitQueue {
  readonly waiting: Commit[] = [];

  add(commit: Commit): void {
    this.waiting.splice(this.waiting.findLastIndex((other) => other.time < commit.time) + 1, 0, commit);
  }

  take(): Commit | undefined {
    return this.waiting.pop();
  }
}

/** Each commit that `heads` reach, with whether a shallow clone has cut off one of its parents. */
export async function* ancestry(
  objects: Objects,
  heads: readonly Commit[],
): AsyncGenerator<{ commit: Commit; cut: boolean }> {
  const queue = new CommitQueue();
  const seen = new Set<string>();
  const enqueue = (commit: Commit | undefined): void => {
    if (!commit || seen.has(commit.id)) return;
    seen.add(commit.id);
    queue.add(commit);
  };
  heads.forEach(enqueue);
  for (let commit = queue.take(); commit; commit = queue.take()) {
    const parents = await Promise.all(commit.parents.map(objects.commit));
    parents.forEach(enqueue);
    yield { commit, cut: parents.includes(undefined) };
  }
}

/** The newest `last` commits that have exactly one parent. `cut` is set when a shallow boundary came first. */
export async function recentCommits(
  objects: Objects,
  head: Commit,
  last: number,
): Promise<{ commits: Commit[]; cut: Refusal | undefined }> {
  if (!Number.isSafeInteger(last) || last < 1) throw new Refusal("--last takes a whole number, 1 or more.");
  const commits: Commit[] = [];
  for await (const { commit, cut } of ancestry(objects, [head])) {
    if (cut) {
      const reach = `${shortId(commit.id)}, after ${count(commits.length, "commit")} of the ${last} asked for`;
      return { commits, cut: new Refusal(`This shallow clone ends at ${reach}. ${FETCH_HISTORY}`) };
    }
    if (commit.parents.length === 1 && commits.push(commit) === last) break;
  }
  return { commits, cut: undefined };
}

export async function firstParent(objects: Objects, commit: Commit): Promise<Commit> {
  const [id] = commit.parents;
  const name = shortId(commit.id);
  if (id === undefined)
    throw new Refusal(`${name} is a root commit: it has no parent to be compared with. Name a later commit.`);
  const parent = await objects.commit(id);
  if (!parent) throw new Refusal(`The parent of ${name} is missing from this shallow clone. ${FETCH_HISTORY}`);
  return parent;
}
