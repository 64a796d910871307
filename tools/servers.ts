/** Starts a server as a Node process of its own, for the benchmarks and the demo. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Running {
  readonly url: string;
  readonly pid: number | undefined;
  /** What it printed until it named its URL. */
  readonly banner: string;
  stop(signal: NodeJS.Signals): Promise<unknown>;
}

/** Resolves once the server has printed a line with its URL. Its standard error goes to `logFile`. */
export async function startServer(
  args: readonly string[],
  cwd: string,
  logFile: string,
  env: NodeJS.ProcessEnv = {},
): Promise<Running> {
  const log = openSync(join(cwd, logFile), "a");
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", log] });
  closeSync(log);
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals): Promise<unknown> => {
    child.kill(signal);
    return exited;
  };
  let banner = "";
  for await (const text of child.stdout?.setEncoding("utf8").iterator({ destroyOnReturn: false }) ?? []) {
    banner += text;
    const url = /http:\/\/[\d.:]+(?=\n)/.exec(banner)?.[0];
    if (url) return { url, pid: child.pid, banner, stop };
  }
  throw new Error(`the server did not start:\n${readFileSync(join(cwd, logFile), "utf8")}`);
}
