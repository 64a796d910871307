/** Opens the changeset that `check` and `diff` work on, with the project as the merge base has it. */
import { Changeset } from "../diff/changeset";
import { defaultProject, findProjectRoot, type Project, readProject } from "../files/project";
import { type FileTree, gitTree } from "../files/tree";
import { type Commit, type Objects, parseObjects } from "../git/objects";
import type { Git } from "../git/repository";
import { type Problem, Refusal } from "../refusal";
import { type ChangeOptions, type Revisions, resolveRevisions } from "./revisions";

export interface Change extends Revisions {
  /** A commit id, `staged` or `working-tree`. */
  readonly headName: string;
  readonly changeset: Changeset;
  readonly baseFiles: FileTree;
  readonly headFiles: FileTree;
  readonly project: Project;
  /** Set when the merge base's `soma.toml` is broken. `project` is then from the last commit where it was not. */
  readonly brokenSettings: Problem | undefined;
}

export async function withChange<T>(git: Git, options: ChangeOptions, use: (change: Change) => Promise<T>): Promise<T> {
  const revisions = await resolveRevisions(git, options);
  const { mergeBase, head } = revisions;
  const baseFiles = gitTree(git.objects, mergeBase.tree);
  const root = await findProjectRoot(baseFiles, git.folder);
  const settings = await readProject(baseFiles, root);
  const brokenSettings = "message" in settings ? settings : undefined;
  const project = "message" in settings ? await lastReadableProject(git, mergeBase, root, settings) : settings;
  const open = async (headName: string, tree: string, objects: Objects): Promise<T> => {
    const changeset = await Changeset.between(objects, mergeBase.tree, tree);
    const headFiles = gitTree(objects, tree);
    return use({ ...revisions, headName, changeset, baseFiles, headFiles, project, brokenSettings });
  };
  if (head) return open(head.id, head.tree, git.objects);
  const kind = options.staged ? "staged" : "working-tree";
  return git.adapter.withUncommitted(kind, project.generatedDir, (tree, read) => open(kind, tree, parseObjects(read)));
}

/** The change that repairs a broken `soma.toml` must not get to say where the concerns are. */
async function lastReadableProject(git: Git, from: Commit, root: string, problem: Problem): Promise<Project> {
  for (let commit: Commit | undefined = from; commit; ) {
    const project = await readProject(gitTree(git.objects, commit.tree), root);
    if (!("message" in project)) return project;
    const parent: string | undefined = commit.parents[0];
    if (parent === undefined) return defaultProject(root);
    commit = await git.objects.commit(parent);
  }
  throw new Refusal("The merge base's settings cannot be read, nor earlier ones in this shallow clone.", [problem]);
}
