/** Builds a git history from a script, with one `git fast-import`. Dates and author are fixed, and so are the ids. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";

export type Content =
  string | Uint8Array | { readonly executable: string } | { readonly symlink: string } | { readonly submodule: string };

/** `null` deletes a file or a folder. */
export type Files = Readonly<Record<string, Content | null>>;

export interface Step {
  /** The commit's message, by which later steps and `TestRepo.id` refer to it. */
  readonly name: string;
  readonly files?: Files;
  /** Default: the branch of the step before, and `main` at first. */
  readonly branch?: string;
  /** Default: the branch's last commit, or for a new branch the step before. The tree starts as the first one's. */
  readonly parents?: readonly string[];
  /** Seconds after the start of 2026. Default: an hour for each earlier step. */
  readonly time?: number;
}

export interface TestRepo {
  readonly root: string;
  id(name: string): string;
  /** Runs git there, and returns its output without the last newline. */
  git(...args: string[]): string;
  /** Changes the working tree. */
  write(files: Readonly<Record<string, string | Uint8Array | null>>): void;
  read(path: string): string;
  /** Commits the whole working tree, and returns the id. */
  commit(message: string): string;
}

const EPOCH = Date.UTC(2026, 0, 1) / 1000;
const AUTHOR = { name: "Soma tests", email: "tests@example.invalid" };

/** Keeps the machine's own git settings out. */
export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: AUTHOR.name,
  GIT_AUTHOR_EMAIL: AUTHOR.email,
  GIT_AUTHOR_DATE: "2026-12-01T00:00:00Z",
  GIT_COMMITTER_NAME: AUTHOR.name,
  GIT_COMMITTER_EMAIL: AUTHOR.email,
  GIT_COMMITTER_DATE: "2026-12-01T00:00:00Z",
};

/** Leaves the last step's branch checked out. `init` adds flags to `git init`. */
export function buildRepo(root: string, steps: Iterable<Step>, init: readonly string[] = []): TestRepo {
  const { stream, names, branch } = script(steps);
  mkdirSync(root, { recursive: true });
  runGit(root, ["init", "--quiet", "--template=", `--initial-branch=${branch}`, ...init]);
  const ids = runGit(root, ["fast-import", "--quiet"], stream).split("\n");
  if (names.length > 0) runGit(root, ["reset", "--quiet", "--hard"]);
  return repoAt(root, new Map(names.map((name, index) => [name, ids[index] ?? ""])));
}

/** The same helpers for a clone or a linked worktree. */
export function repoAt(root: string, ids: ReadonlyMap<string, string> = new Map()): TestRepo {
  const git = (...args: string[]): string => runGit(root, args);
  return {
    root,
    git,
    id(name) {
      const id = ids.get(name);
      if (!id) throw new Error(`No step is named '${name}'.`);
      return id;
    },
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        rmSync(join(root, path), { recursive: true, force: true });
        if (content === null) continue;
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    },
    read: (path) => readFileSync(join(root, path), "utf8"),
    commit(message) {
      git("add", "--all");
      git("commit", "--quiet", "--allow-empty", "--message", message);
      return git("rev-parse", "HEAD");
    },
  };
}

function runGit(cwd: string, args: string[], input?: Buffer): string {
  const options = { cwd, input, env: GIT_ENV, stdio: "pipe", maxBuffer: 2 ** 30 } as const;
  return execFileSync("git", args, options).toString().replace(/\n$/, "");
}

function script(steps: Iterable<Step>): { stream: Buffer; names: string[]; branch: string } {
  const parts: (string | Uint8Array)[] = [];
  const names: string[] = [];
  const tips = new Map<string, number>();
  let branch = "main";
  for (const step of steps) {
    branch = step.branch ?? branch;
    const previous = tips.get(branch) ?? names.length;
    const parents = step.parents?.map((name) => names.lastIndexOf(name) + 1) ?? (previous > 0 ? [previous] : []);
    const time = EPOCH + (step.time ?? names.length * 3600);
    const mark = names.push(step.name);
    tips.set(branch, mark);
    parts.push(`reset refs/heads/${branch}\ncommit refs/heads/${branch}\nmark :${mark}\n`);
    parts.push(`committer ${AUTHOR.name} <${AUTHOR.email}> ${time} +0000\n`, ...data(`${step.name}\n`));
    parts.push(...parents.map((parent, index) => `${index === 0 ? "from" : "merge"} :${parent}\n`));
    for (const [path, content] of Object.entries(step.files ?? {})) parts.push(...fileCommand(path, content));
    parts.push(`\nget-mark :${mark}\n`);
  }
  return { stream: Buffer.concat(parts.map((part) => Buffer.from(part))), names, branch };
}

function fileCommand(path: string, content: Content | null): (string | Uint8Array)[] {
  const quoted = `"${[...Buffer.from(path)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("")}"`;
  if (content === null) return [`D ${quoted}\n`];
  if (typeof content === "string" || content instanceof Uint8Array)
    return [`M 100644 inline ${quoted}\n`, ...data(content)];
  if ("submodule" in content) return [`M 160000 ${content.submodule} ${quoted}\n`];
  if ("symlink" in content) return [`M 120000 inline ${quoted}\n`, ...data(content.symlink)];
  return [`M 100755 inline ${quoted}\n`, ...data(content.executable)];
}

function data(content: string | Uint8Array): (string | Uint8Array)[] {
  return [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
}
