/** The project as it is on disk, which every command but `check` works on. */
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Git, gitOf, type Repository } from "../git/repository";
import { ifMissing, type Problem, Refusal } from "../refusal";
import { type Catalog, readCatalog } from "./catalog";
import { findProject, type Project } from "./project";
import { diskTree, type FileTree, folderProblem, joinPath, kindOf } from "./tree";

export interface Workspace {
  readonly git: Git;
  readonly disk: FileTree;
  readonly project: Project;
  readonly catalog: Catalog;
}

export async function tryWorkspace(repository: Repository): Promise<Workspace | Problem> {
  const git = gitOf(repository);
  const disk = diskTree(git.root);
  const project = await findProject(disk, git.folder);
  return "message" in project ? project : { git, disk, project, catalog: await readCatalog(disk, project.concernsDir) };
}

export async function openWorkspace(repository: Repository): Promise<Workspace> {
  const workspace = await tryWorkspace(repository);
  if ("message" in workspace) throw new Refusal("The project's settings cannot be read.", [workspace]);
  return workspace;
}

/** The path of a file in `generated_dir`. A symlink on the way could lead out of the repository, and is refused. */
export async function generatedFile(disk: FileTree, project: Project, name: string): Promise<string> {
  const path = joinPath(project.generatedDir, name);
  const problem = await folderProblem(disk, project.generatedDir);
  if (problem) throw new Refusal("generated_dir cannot be used.", [problem]);
  const kind = (await kindOf(disk, path)) ?? "file";
  if (kind !== "file") throw new Refusal(`${path} is a ${kind}. Replace it with a regular file.`);
  return path;
}

/** Lists `generated_dir` in git's `info/exclude`, which hides it without a change to any tracked file. */
export async function excludeGenerated({ git, project }: Pick<Workspace, "git" | "project">): Promise<void> {
  const file = join(git.adapter.commonDir, "info", "exclude");
  const pattern = `/${project.generatedDir.replace(/[*?[\\]/g, "\\$&")}/`;
  const listed = (await readFile(file, "utf8").catch(ifMissing)) ?? "";
  if (listed.split(/\r?\n/).includes(pattern)) return;
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, `${/(^|\n)$/.test(listed) ? "" : "\n"}${pattern}\n`);
}
