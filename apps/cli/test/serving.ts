/** Runs the built `soma serve` as a process of its own, on a free loopback port. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { SOMA } from "./soma";

export async function somaServe(
  cwd: string,
  args: string[] = [],
  env: NodeJS.ProcessEnv = {},
  program = [SOMA, "serve"],
  shellSetUp = "",
) {
  const command = [process.execPath, ...program, "--port", "0", ...args];
  const child = spawn("sh", ["-c", `${shellSetUp}\nexec "$@"`, "sh", ...command], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const output = { stdout: "", stderr: "" };
  const exited = once(child, "close").then(([code]) => code as number | null);
  const stop = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }

  /** Waits until the process has printed something that matches. */
  async function printed(name: "stdout" | "stderr", pattern: RegExp) {
    for (;;) {
      const match = pattern.exec(output[name]);
      if (match) return match[0];
      const ended = await Promise.race([once(child[name], "data").then(() => false), exited.then(() => true)]);
      if (ended && !pattern.test(output[name])) throw new Error(`soma serve ended:\n${output.stdout}${output.stderr}`);
    }
  }

  const url = await printed("stdout", /https?:\/\/127\.0\.0\.1:\d+(?=\D)/);
  async function post(path: string, init: RequestInit = {}) {
    const response = await fetch(url + path, { method: "POST", ...init });
    return { status: response.status, json: JSON.parse(await response.text()) };
  }
  return { url, child, output, printed, post, stop };
}

export type Serving = Awaited<ReturnType<typeof somaServe>>;
