/** `cns curate`: runs `soma verify`, `soma concerns recall` and `soma concerns tolerance`, and sums them up. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Exit, type ExitCode } from "../../exit";
import { print, printAside, printJson } from "../../output";

const STEPS = ["verify", "concerns recall", "concerns tolerance"];
/** What a shell reports for a program that it cannot start. */
const NOT_STARTED = 127;

interface Step {
  readonly command: string;
  readonly exit: number;
  readonly status: "passed" | "failed" | "not_evaluated";
}

/** `beside` is where a `soma` installed with this program would be. */
export function curate(beside: string, json: boolean): ExitCode {
  const project = findProject(process.cwd());
  if (project === undefined) {
    const message = "There is no soma.toml in this folder or above it. Run 'soma init' or 'soma concerns init <id>'.";
    printAside(`ERROR: ${message}`);
    if (json) printJson({ ok: false, error: { message } });
    return Exit.refused;
  }
  const soma = process.env.SOMA_BIN || (existsSync(beside) ? beside : "soma");
  const steps = STEPS.map((command) => runStep(soma, command, project, json));
  const ok = steps.every((step) => step.status !== "failed");
  if (json) printJson({ ok, steps });
  else print(`curate: ${ok ? "passed" : "failed"}`);
  return ok ? Exit.passed : Exit.failed;
}

/** The search stops at the top of a repository, as it does for `soma concerns`. */
function findProject(folder: string): string | undefined {
  if (existsSync(join(folder, "soma.toml"))) return folder;
  return existsSync(join(folder, ".git")) || folder === dirname(folder) ? undefined : findProject(dirname(folder));
}

function runStep(soma: string, command: string, cwd: string, json: boolean): Step {
  // With --json, stdout holds the summary alone.
  const out = json ? process.stderr : process.stdout;
  const exit = start(soma, command.split(" "), cwd, out.fd);
  if (exit === Exit.passed) {
    out.write(`Soma: ${command} passed\n`);
    return { command, exit, status: "passed" };
  }
  if (exit === Exit.notEvaluated) {
    out.write(`Soma: ${command} not evaluated (exit 3) and does not fail curate\n`);
    return { command, exit, status: "not_evaluated" };
  }
  printAside(`ERROR: 'soma ${command}' failed (exit ${exit})`);
  return { command, exit, status: "failed" };
}

function start(soma: string, args: string[], cwd: string, stdout: number): number {
  // The child runs in the project's folder, where a relative path would mean something else.
  const path = /[\\/]/.test(soma) ? resolve(soma) : soma;
  const [program, before] = /\.[cm]?js$/.test(path) && existsSync(path) ? [process.execPath, [path]] : [path, []];
  const { status, signal, error } = spawnSync(program, [...before, ...args], {
    cwd,
    stdio: ["ignore", stdout, "inherit"],
  });
  if (error) printAside(`Cannot start ${soma} (${error.message}). Install soma, or set SOMA_BIN to it.`);
  return status ?? (signal ? 128 + constants.signals[signal] : NOT_STARTED);
}
