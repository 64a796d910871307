/** The adapter over the `git` program's plumbing. It reads every layout, the index and the working tree. */
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { CatFile } from "./cat-file";
import { findRoot, notARepository } from "./layout";
import type { GitAdapter } from "./port";
import { type Environment, type GitProgram, gitFailure, runGit, tryGit } from "./program";
import { withUncommitted } from "./uncommitted";

export async function openSystem(folder: string, env: Environment): Promise<GitAdapter> {
  // Left to search from a subfolder, git would accept a `HEAD`, `objects` and `refs` that a change committed there.
  const start = (await findRoot(folder)) ?? folder;
  const [paths, buffered] = await Promise.all([locate({ cwd: start, env }), canBuffer({ cwd: start, env })]);
  const [top = "", commonDir = "", index = "", objects = ""] = paths;
  const root = await realpath(top);
  const git = { cwd: root, env };
  const catFile = new CatFile(git, buffered);
  return {
    root,
    commonDir,
    read: catFile.read,
    resolve: (revision) => resolveCommit(git, revision),
    expand: async (prefix) => linesOf(await runGit(git, ["rev-parse", `--disambiguate=${prefix}`])),
    likelyAncestors: async (id, most) => linesOf((await tryGit(git, ["rev-list", `--max-count=${most}`, id])).stdout),
    withUncommitted: (kind, ignored, use) => withUncommitted({ ...git, index, objects }, kind, ignored, use),
    close: () => catFile.close(),
  };
}

async function locate(git: GitProgram): Promise<string[]> {
  const wanted = ["--show-toplevel", "--git-common-dir", "--git-path", "index", "--git-path", "objects"];
  const { status, stdout, stderr } = await tryGit({ ...git, env: { ...git.env, LC_ALL: "C" } }, [
    "rev-parse",
    ...wanted,
  ]);
  if (status === 0) return linesOf(stdout).map((path) => resolve(git.cwd, path));
  if (/not a git repository \(|must be run in a work tree/.test(stderr)) throw notARepository(git.cwd);
  throw gitFailure("rev-parse", stderr);
}

async function canBuffer(git: GitProgram): Promise<boolean> {
  return (await tryGit(git, ["cat-file", "--batch-command", "--buffer"])).status === 0;
}

async function resolveCommit(git: GitProgram, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const { status, stdout } = await tryGit(git, args);
  // For a range, git prints both ends and then fails. Taking the first would compare the head with itself.
  return status === 0 ? /^[0-9a-f]+$/.exec(stdout.toString().trim())?.[0] : undefined;
}

function linesOf(output: Buffer): string[] {
  return output.toString().split("\n").filter(Boolean);
}
