/** Runs the built command in scratch folders, as a user would. */
import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const SOMA = fileURLToPath(new URL("../dist/soma.js", import.meta.url));

/** Whether a program is on PATH. If not, it says what is skipped; `.ci/run` installs every such program. */
export function isInstalled(program: string, skipped: string) {
  const isFound = spawnSync(program, ["--help"], { stdio: "ignore" }).error === undefined;
  if (!isFound) process.stderr.write(`\nSkipped ${skipped}: there is no \`${program}\` on PATH.\n`);
  return isFound;
}

/** A folder holding `files`, removed when the test ends. */
export function folder(files: Record<string, string | Uint8Array> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "soma-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function soma(cwd: string, args: string[], options: { input?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [SOMA, ...args], {
    cwd,
    encoding: "utf8",
    input: options.input ?? "",
    env: { PATH: process.env.PATH, ...options.env },
  });
  return { status, stdout, stderr };
}

/** The same without blocking, so that a server in the test's own process can answer the command. */
export function somaAsync(cwd: string, args: string[], options: { env?: NodeJS.ProcessEnv } = {}) {
  return new Promise<ReturnType<typeof soma>>((resolve) => {
    const env = { PATH: process.env.PATH, ...options.env };
    const child = execFile(process.execPath, [SOMA, ...args], { cwd, env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}
