/**
 * Turns the index or the working tree into a tree object, exactly as git would store it.
 * It works on a copy of the index and in a scratch object folder, so the repository itself is not written to.
 */
import { copyFile, lstat, mkdir, mkdtemp, rm, stat, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifMissing, Refusal } from "../refusal";
import { fromRaw } from "../text";
import { CatFile } from "./cat-file";
import type { ReadObject, Uncommitted } from "./port";
import { type GitProgram, runGit, tryGit } from "./program";

export interface Checkout extends GitProgram {
  readonly index: string;
  readonly objects: string;
}

export async function withUncommitted<T>(
  checkout: Checkout,
  kind: Uncommitted,
  ignored: string,
  use: (tree: string, read: ReadObject) => Promise<T>,
): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), "soma-index-"));
  try {
    const git = await redirectWrites(checkout, scratch);
    if (kind === "working-tree") await stageEverything(git, ignored);
    else await refuseConflicts(git);
    const tree = (await runGit(git, ["write-tree"])).toString().trim();
    const objects = new CatFile(git);
    return await use(tree, objects.read).finally(() => objects.close());
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function redirectWrites(checkout: Checkout, scratch: string): Promise<GitProgram> {
  const [index, objects] = [join(scratch, "index"), join(scratch, "objects")];
  await mkdir(join(objects, "info"), { recursive: true });
  await writeFile(join(objects, "info", "alternates"), `${checkout.objects}\n`);
  const original = await stat(checkout.index).catch(ifMissing);
  if (original) {
    await copyFile(checkout.index, index);
    // Git rereads a file that is as new as the index. A copy with a later time would hide such an edit.
    await utimes(index, original.atime, Math.floor(original.mtimeMs / 1000));
  }
  return { cwd: checkout.cwd, env: { ...checkout.env, GIT_INDEX_FILE: index, GIT_OBJECT_DIRECTORY: objects } };
}

async function stageEverything(git: GitProgram, ignored: string): Promise<void> {
  await revealHiddenFiles(git);
  await runGit(git, ["add", "--update", "--sparse"]);
  const untracked = (await listFiles(git, "--others", "--exclude-standard")).filter(
    (path) => !fromRaw(path).startsWith(`${ignored}/`),
  );
  for (const path of untracked) if (path.endsWith("/")) await refuseUnborn(git, fromRaw(path));
  await updateIndex(
    git,
    ["--add", "--replace"],
    untracked.map((path) => path.replace(/\/$/, "")),
  );
}

/** Git lists a repository inside this one as a folder, and can store it only as a commit. */
async function refuseUnborn(git: GitProgram, folder: string): Promise<void> {
  const { status } = await tryGit(git, [`--git-dir=${folder}.git`, "rev-parse", "--verify", "--quiet", "HEAD"]);
  if (status === 0) return;
  throw new Refusal(`${folder} is a repository of its own with no commit. Ignore it, or remove its .git folder.`);
}

/** `assume-unchanged` and `skip-worktree` make git overlook edits. Only a file that is absent stays overlooked. */
async function revealHiddenFiles(git: GitProgram): Promise<void> {
  const entries = await listFiles(git, "-v");
  const tagged = (tag: RegExp): string[] => entries.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  const present: string[] = [];
  for (const path of tagged(/^s/i)) {
    if (await lstat(join(git.cwd, fromRaw(path))).catch(ifMissing)) present.push(path);
  }
  await updateIndex(git, ["--no-assume-unchanged"], tagged(/^[hs]/));
  await updateIndex(git, ["--no-skip-worktree"], present);
}

async function refuseConflicts(git: GitProgram): Promise<void> {
  const [entry] = await listFiles(git, "--unmerged");
  if (entry === undefined) return;
  const path = fromRaw(entry.slice(entry.indexOf("\t") + 1));
  throw new Refusal(`${path} has an unresolved conflict. Resolve it and stage it first.`);
}

async function listFiles(git: GitProgram, ...flags: string[]): Promise<string[]> {
  return (await runGit(git, ["ls-files", "-z", ...flags])).toString("latin1").split("\0").slice(0, -1);
}

async function updateIndex(git: GitProgram, flags: string[], rawPaths: string[]): Promise<void> {
  if (rawPaths.length === 0) return;
  await runGit(git, ["update-index", ...flags, "-z", "--stdin"], Buffer.from(`${rawPaths.join("\0")}\0`, "latin1"));
}
