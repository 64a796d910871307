/** Starts the `git` program, with every setting that could alter what it reads or run other programs turned off. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { hasCode, Refusal } from "../refusal";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface GitProgram {
  readonly cwd: string;
  readonly env: Environment;
}

export interface GitOutput {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const SETTINGS = ["core.fsmonitor=false", "core.splitIndex=false", "core.safecrlf=false", "core.ignoreStat=false"];

export function startGit({ cwd, env }: GitProgram, args: readonly string[]): ChildProcessWithoutNullStreams {
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  const child = spawn("git", ["--no-replace-objects", ...settings, ...args], { cwd, env });
  // When git dies early its exit status and stderr say why; the broken pipe adds nothing.
  child.stdin.on("error", () => {});
  return child;
}

export function tryGit(program: GitProgram, args: readonly string[], input?: Buffer): Promise<GitOutput> {
  return new Promise((resolve, reject) => {
    const child = startGit(program, args);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    child.on("error", (error) => reject(hasCode(error, "ENOENT") ? new GitNotFound() : error));
    child.on("close", (status) => {
      resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
    child.stdin.end(input);
  });
}

export async function runGit(program: GitProgram, args: readonly string[], input?: Buffer): Promise<Buffer> {
  const { status, stdout, stderr } = await tryGit(program, args, input);
  if (status !== 0) throw gitFailure(args[0] ?? "", stderr);
  return stdout;
}

export function gitFailure(command: string, stderr: string): Refusal {
  return new Refusal(`git ${command} failed: ${stderr.trim().replace(/\s*\n\s*/g, " ")}`);
}

export class GitNotFound extends Refusal {
  constructor() {
    super("The git program is not on PATH. Install git, or choose the embedded adapter (--git embedded).");
  }
}
