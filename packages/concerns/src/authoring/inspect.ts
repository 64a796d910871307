/** Looking at the concerns on disk: what there is, what is wrong, and where one would have fired. Nothing is written. */
import { type HistoryOptions, mapCommits } from "../commits";
import { Changeset } from "../diff/changeset";
import { requireConcern } from "../files/catalog";
import { type ConcernSummary, summarize } from "../files/concern";
import { openWorkspace, tryWorkspace } from "../files/workspace";
import { recentCommits } from "../git/history";
import type { Repository } from "../git/repository";
import { describeProblem, type Problem } from "../refusal";
import { resolveSet } from "../sets/resolve";
import { evaluateOrRefuse } from "../triggers/evaluate";
import type { Match } from "../triggers/match";

export interface ConcernList {
  readonly folder: string;
  /** The valid ones, in order of id. */
  readonly concerns: readonly ConcernSummary[];
  readonly problems: readonly Problem[];
}

export interface Validation {
  /** How many concerns are valid. */
  readonly concerns: number;
  readonly problems: readonly Problem[];
}

export interface TryOptions extends HistoryOptions {
  /** How many commits to go back from `HEAD`. Default 100. */
  readonly last?: number;
}

export interface Trial {
  readonly id: string;
  readonly commits: number;
  /** Whether a shallow boundary ended the history early. */
  readonly shallow: boolean;
  /** Newest first. */
  readonly fires: readonly { readonly commit: string; readonly subject: string; readonly matches: readonly Match[] }[];
}

export async function listConcerns(repository: Repository): Promise<ConcernList> {
  const { folder, valid, problems } = (await openWorkspace(repository)).catalog;
  return { folder, concerns: valid.map(summarize), problems };
}

/** Every problem in `soma.toml`'s two keys, the concerns, both sets and their deltas. */
export async function validateConcerns(repository: Repository): Promise<Validation> {
  const workspace = await tryWorkspace(repository);
  if ("message" in workspace) return { concerns: 0, problems: [workspace] };
  const found = [workspace.catalog, await resolveSet(workspace, "recall"), await resolveSet(workspace, "tolerance")];
  const problems = found.flatMap((part) => part?.problems ?? []);
  const distinct = new Map(problems.map((problem) => [describeProblem(problem), problem]));
  return { concerns: workspace.catalog.valid.length, problems: [...distinct.values()] };
}

export async function tryConcern(repository: Repository, id: string, options: TryOptions = {}): Promise<Trial> {
  const { git, catalog } = await openWorkspace(repository);
  const concern = requireConcern(catalog, id);
  const { commits, cut } = await recentCommits(git.objects, await git.commit("HEAD"), options.last ?? 100);
  const deltas = { source: options.deltaSource, advice: "Try it on one change, with 'check --delta'." };
  const results = await mapCommits(commits, options, async (commit) => {
    const [result] = await evaluateOrRefuse(await Changeset.ofCommit(git.objects, commit), [concern], deltas);
    return { commit: commit.id, subject: commit.subject, matches: result?.matches ?? [] };
  });
  const fires = results.filter(({ matches }) => matches.length > 0);
  return { id, commits: commits.length, shallow: cut !== undefined, fires };
}
