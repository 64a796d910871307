/** Settles which commits a check runs between. */
import { readCatalog } from "../files/catalog";
import { findProject } from "../files/project";
import { gitTree } from "../files/tree";
import { FETCH_HISTORY } from "../git/history";
import { mergeBases } from "../git/merge-base";
import type { Commit } from "../git/objects";
import type { Environment } from "../git/program";
import type { Git } from "../git/repository";
import { Refusal } from "../refusal";
import { shortId } from "../text";

export interface ChangeOptions {
  /** The branch that the change is meant for. Default: `origin/HEAD`, `main` or `master`. */
  readonly base?: string;
  /** A commit. Default: the working tree, with untracked files that are not ignored. */
  readonly head?: string;
  /** Takes the index as the head. */
  readonly staged?: boolean;
}

export interface Revisions {
  readonly baseName: string;
  readonly baseTip: Commit;
  readonly mergeBase: Commit;
  /** Undefined when the head is not committed. */
  readonly head: Commit | undefined;
}

/** Full names, so that a tag called `main` cannot stand in for the branch. */
const DEFAULT_BASES = [
  "remotes/origin/HEAD",
  "heads/main",
  "heads/master",
  "remotes/origin/main",
  "remotes/origin/master",
];

/** The branch that a pull request in GitHub Actions or GitLab CI targets, as a `base`. */
export function pullRequestBase(env: Environment): string | undefined {
  const branch = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  return branch ? `refs/remotes/origin/${branch}` : undefined;
}

export async function resolveRevisions(git: Git, options: ChangeOptions): Promise<Revisions> {
  if (options.staged && options.head !== undefined) throw new Refusal("Choose either --head or --staged, not both.");
  const head = await git.commit(options.head ?? "HEAD");
  // During a merge, what is about to be committed descends from both sides.
  const merging = options.head === undefined ? await git.findCommit("MERGE_HEAD") : undefined;
  const { name, tip } = await findBase(git, options.base);
  const candidates = await mergeBases(git.objects, tip, merging ? [head, merging] : [head]);
  const [mergeBase] = candidates;
  if (!mergeBase) throw new Refusal(`${name} and the head share no history. Choose another --base.`);
  if (candidates.length > 1) await refuseDisagreement(git, name, candidates);
  return { baseName: name, baseTip: tip, mergeBase, head: options.head === undefined ? undefined : head };
}

async function findBase(git: Git, base: string | undefined): Promise<{ name: string; tip: Commit }> {
  for (const revision of base === undefined ? DEFAULT_BASES.map((ref) => `refs/${ref}`) : [base]) {
    const tip = await git.findCommit(revision);
    if (tip) return { name: revision.replace(/^refs\/(heads|remotes)\//, ""), tip };
  }
  if (base === undefined) throw new Refusal("There is no origin/HEAD, main or master. Name the base with --base.");
  const branch = /^(?:refs\/remotes\/)?origin\/([^~^]+)$/.exec(base)?.[1];
  const fetch = `Run 'git fetch origin ${branch}:refs/remotes/origin/${branch}'.`;
  const fix = branch ? fetch : `Check the name. If the clone is shallow: ${FETCH_HISTORY}`;
  throw new Refusal(`The base '${base}' is not a commit in this repository. ${fix}`);
}

async function refuseDisagreement(git: Git, baseName: string, candidates: Commit[]): Promise<void> {
  const fingerprints = await Promise.all(candidates.map((commit) => fingerprint(git, commit)));
  if (new Set(fingerprints).size === 1) return;
  const ids = candidates.map((commit) => shortId(commit.id)).join(", ");
  throw new Refusal(`There are several merge bases (${ids}) whose concerns differ. Merge ${baseName} into the head.`);
}

async function fingerprint(git: Git, commit: Commit): Promise<string> {
  const tree = gitTree(git.objects, commit.tree);
  const project = await findProject(tree, git.folder);
  if ("message" in project) return commit.id;
  const { files, problems } = await readCatalog(tree, project.concernsDir);
  return JSON.stringify([project, problems, files.map((file) => [file.path, file.sha256])]);
}
