/** Holds a set against the repository: its commits must exist and have parents, and its concerns must be valid. */
import { problemsOf, whyNotValid } from "../files/catalog";
import { readDelta, type StructuralDelta } from "../files/delta";
import { folderProblem, joinPath, kindOf, readText } from "../files/tree";
import type { Workspace } from "../files/workspace";
import { FETCH_HISTORY, firstParent } from "../git/history";
import type { Commit } from "../git/objects";
import type { Git } from "../git/repository";
import { fileProblem, orRefusal, type Problem, Refusal } from "../refusal";
import { readSetFile, type SetName, type WrittenEntry } from "./file";

export interface SetEntry {
  readonly commit: Commit;
  readonly concerns: readonly string[];
  readonly note: string | null;
  readonly delta: StructuralDelta | undefined;
}

export interface ResolvedSet {
  readonly entries: readonly SetEntry[];
  readonly problems: readonly Problem[];
}

/** Undefined when the set has no file. */
export async function resolveSet(workspace: Workspace, name: SetName): Promise<ResolvedSet | undefined> {
  const { disk, project, git } = workspace;
  const deltas = joinPath(project.concernsDir, name);
  const file = (await misplaced(workspace, deltas)) ?? (await readSetFile(disk, project.concernsDir, name));
  if (!file || Array.isArray(file)) return file && { entries: [], problems: file };
  const entries: SetEntry[] = [];
  const problems: Problem[] = [];
  const listed = new Set<string>();
  for (const written of file.entries) {
    const commit = await orRefusal(findCommit(git, written.commit));
    if (commit instanceof Refusal) {
      problems.push(written.problem(commit.reason), ...concernProblems(workspace, written, written.commit, listed));
      continue;
    }
    const delta = await findDelta(workspace, deltas, commit);
    problems.push(...concernProblems(workspace, written, commit.id, listed), ...(Array.isArray(delta) ? delta : []));
    if (!Array.isArray(delta)) entries.push({ commit, concerns: written.concerns, note: written.note, delta });
  }
  const named = new Set(file.entries.flatMap((entry) => entry.concerns));
  return { entries, problems: problems.concat([...named].flatMap((id) => problemsOf(workspace.catalog, id))) };
}

/** Either slip would otherwise read as "no set", which passes `cns curate`. `stem` is the set's path without `.yaml`. */
async function misplaced({ disk }: Workspace, stem: string): Promise<Problem[] | undefined> {
  const blocked = await folderProblem(disk, stem);
  if (blocked) return [blocked];
  const misnamed = (await kindOf(disk, `${stem}.yml`)) && !(await kindOf(disk, `${stem}.yaml`));
  return misnamed ? [fileProblem(`${stem}.yml`, "a set's file ends in .yaml. Rename it.")] : undefined;
}

async function findCommit(git: Git, written: string): Promise<Commit> {
  const whole = written.length >= 40 ? await git.objects.commit(written) : undefined;
  const candidates = whole ? [whole] : await Promise.all((await git.adapter.expand(written)).map(git.objects.commit));
  const [commit, other] = candidates.filter((candidate) => candidate !== undefined);
  if (!commit) {
    throw new Refusal(
      `${written} is not a commit in this repository. Correct it. If the clone is shallow: ${FETCH_HISTORY}`,
    );
  }
  if (other) throw new Refusal(`${written} begins the id of more than one commit. Write more of it.`);
  await firstParent(git.objects, commit);
  return commit;
}

function concernProblems({ catalog }: Workspace, entry: WrittenEntry, commit: string, listed: Set<string>): Problem[] {
  return entry.concerns.flatMap((id, index) => {
    if (!catalog.valid.some((concern) => concern.id === id)) return [entry.problem(whyNotValid(catalog, id), index)];
    if (listed.has(`${commit} ${id}`)) return [entry.problem(`${entry.commit} is listed twice for '${id}'.`, index)];
    listed.add(`${commit} ${id}`);
    return [];
  });
}

/** The file may abbreviate the commit differently from the entry. */
async function findDelta(
  { disk }: Workspace,
  folder: string,
  commit: Commit,
): Promise<StructuralDelta | Problem[] | undefined> {
  const [path, second] = [...(await disk.list(folder)).keys()]
    .filter((name) => commit.id.startsWith(/^([0-9a-f]{7,64})\.delta\.json$/.exec(name)?.[1] ?? "none"))
    .map((name) => joinPath(folder, name));
  if (path === undefined) return undefined;
  if (second !== undefined) return [fileProblem(second, `${path} is a delta of the same commit. Keep one.`)];
  const file = await readText(disk, path);
  return file && ("message" in file ? [file] : readDelta(path, file.text));
}
