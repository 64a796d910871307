/**
 * The best common ancestors, as `git merge-base --all` finds them: ancestors of each side are marked, newest first,
 * and whatever lies below a commit with both marks is stale. Unlike git, this refuses when a shallow boundary could
 * hide a better answer, since an older merge base would mean older concerns.
 */
import { Refusal } from "../refusal";
import { ancestry, CommitQueue, FETCH_HISTORY } from "./history";
import type { Commit, Objects } from "./objects";

const FROM_BASE = 1;
const FROM_HEAD = 2;
const COMMON = FROM_BASE | FROM_HEAD;
const STALE = 4;

/** Several heads stand for their merge. The result is newest first, and empty for unrelated histories. */
export async function mergeBases(objects: Objects, base: Commit, heads: readonly Commit[]): Promise<Commit[]> {
  const { common, cut } = await mark(objects, base, heads);
  // When one side contains the other, nothing beyond a boundary can be better.
  const contained = common.find((commit) => commit === base || heads.every((head) => head === commit));
  if (contained) return [contained];
  if (cut) throw new Refusal(`The merge base cannot be found, because this clone is shallow. ${FETCH_HISTORY}`);
  return common.length > 1 ? withoutAncestors(objects, common) : common;
}

async function mark(
  objects: Objects,
  base: Commit,
  heads: readonly Commit[],
): Promise<{ common: Commit[]; cut: boolean }> {
  const marks = new Map<Commit, number>();
  const marksOf = (commit: Commit): number => marks.get(commit) ?? 0;
  const isLive = (commit: Commit): boolean => (marksOf(commit) & STALE) === 0;
  const queue = new CommitQueue();
  const spread = (commit: Commit, added: number): void => {
    if ((marksOf(commit) & added) === added) return;
    marks.set(commit, marksOf(commit) | added);
    queue.add(commit);
  };
  const boundary: Commit[] = [];
  spread(base, FROM_BASE);
  for (const head of heads) spread(head, FROM_HEAD);
  while (queue.waiting.some(isLive)) {
    const commit = queue.take() ?? base;
    const inherited = marksOf(commit) === COMMON ? COMMON | STALE : marksOf(commit);
    for (const parent of await Promise.all(commit.parents.map(objects.commit))) {
      if (parent) spread(parent, inherited);
      else boundary.push(commit);
    }
  }
  const common = [...marks.keys()].filter((commit) => marksOf(commit) === COMMON).sort((a, b) => b.time - a.time);
  return { common, cut: boundary.some((commit) => (marksOf(commit) & COMMON) !== COMMON) };
}

/** Skewed clocks can leave a candidate that is an ancestor of another. Only a walk that ignores time finds it. */
async function withoutAncestors(objects: Objects, candidates: Commit[]): Promise<Commit[]> {
  const parents = await Promise.all(candidates.flatMap((commit) => commit.parents).map(objects.commit));
  const best = new Set(candidates);
  const known = parents.filter((parent) => parent !== undefined);
  for await (const { commit } of ancestry(objects, known)) {
    if (best.delete(commit) && best.size === 1) break;
  }
  return [...best];
}
