/** Recall (a concern catches what it was written for) and tolerance (it stays quiet on good commits). */
import { type HistoryOptions, mapCommits } from "../commits";
import { Changeset } from "../diff/changeset";
import { requireConcern } from "../files/catalog";
import type { Concern } from "../files/concern";
import { openWorkspace, type Workspace } from "../files/workspace";
import type { Repository } from "../git/repository";
import { Refusal } from "../refusal";
import { evaluateOrRefuse } from "../triggers/evaluate";
import type { Match } from "../triggers/match";
import { type SetName, setPath } from "./file";
import { resolveSet, type SetEntry } from "./resolve";

export interface SetOptions extends HistoryOptions {
  /** Evaluates only the concern with this id. */
  readonly only?: string;
}

export interface CommitResult {
  readonly commit: string;
  readonly subject: string;
  readonly note: string | null;
  /** The concern fired when there is at least one. */
  readonly matches: readonly Match[];
}

export interface ConcernResult {
  readonly id: string;
  readonly passed: boolean;
  /** On how many of `commits` it fired. */
  readonly fires: number;
  readonly tolerance: number;
  readonly commits: readonly CommitResult[];
}

export interface SetReport {
  readonly set: SetName;
  readonly status: "passed" | "failed" | "not_evaluated";
  /** Why the set was not evaluated. */
  readonly reason: string | null;
  readonly concerns: readonly ConcernResult[];
  /** Valid concerns that no entry names, which were not evaluated. */
  readonly unnamed: readonly string[];
}

export async function checkRecall(repository: Repository, options: SetOptions = {}): Promise<SetReport> {
  return evaluateSet(await openWorkspace(repository), "recall", options);
}

export async function checkTolerance(repository: Repository, options: SetOptions = {}): Promise<SetReport> {
  return evaluateSet(await openWorkspace(repository), "tolerance", options);
}

export async function evaluateSet(workspace: Workspace, set: SetName, options: SetOptions): Promise<SetReport> {
  const { catalog, project } = workspace;
  const path = setPath(project.concernsDir, set);
  const chosen = options.only === undefined ? catalog.valid : [requireConcern(catalog, options.only)];
  const resolved = await resolveSet(workspace, set);
  if (resolved?.problems.length) throw new Refusal(`The ${set} set is not valid.`, resolved.problems);
  const entries = resolved?.entries ?? [];
  const named = chosen.filter(({ id }) => entries.some((entry) => entry.concerns.includes(id)));
  const unnamed = chosen.filter((concern) => !named.includes(concern)).map((concern) => concern.id);
  if (named.length === 0) {
    const empty = entries.length === 0 ? `no entries in ${path}` : `no entry names ${options.only}`;
    const reason = resolved ? empty : `no ${set === "recall" ? "recall.yaml" : path}`;
    return { set, status: "not_evaluated", reason, concerns: [], unnamed };
  }
  const results = await evaluateEntries(workspace, set, entries, named, options);
  const concerns = named.map((concern) => judge(set, concern, results));
  return { set, status: concerns.every(({ passed }) => passed) ? "passed" : "failed", reason: null, concerns, unnamed };
}

function evaluateEntries(
  { git, project }: Workspace,
  set: SetName,
  entries: readonly SetEntry[],
  concerns: readonly Concern[],
  options: SetOptions,
): Promise<Map<string, CommitResult>[]> {
  const advice = `Supply one as ${project.concernsDir}/${set}/<commit>.delta.json.`;
  // Each entry's delta is optional, but a concern that has none at all would pass on no evidence.
  const withDelta = new Set(entries.flatMap((entry) => (entry.delta ? entry.concerns : [])));
  return mapCommits(entries, options, async ({ commit, concerns: ids, note, delta }) => {
    const changeset = await Changeset.ofCommit(git.objects, commit);
    const supplied = delta ?? (ids.some((id) => withDelta.has(id)) ? { schemaVersion: 1, changes: [] } : undefined);
    const named = concerns.filter(({ id }) => ids.includes(id));
    const results = await evaluateOrRefuse(changeset, named, { source: options.deltaSource, supplied, advice });
    return new Map(
      results.map(({ concern, matches }) => [
        concern.id,
        { commit: commit.id, subject: commit.subject, note, matches },
      ]),
    );
  });
}

function judge(set: SetName, { id, tolerance }: Concern, results: Map<string, CommitResult>[]): ConcernResult {
  const commits = results.flatMap((byConcern) => byConcern.get(id) ?? []);
  const fires = commits.filter(({ matches }) => matches.length > 0).length;
  const passed = set === "recall" ? fires === commits.length : fires / commits.length <= tolerance;
  return { id, passed, fires, tolerance, commits };
}
