/** Wires `cns curate` to a child `soma` and to the terminal. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { resolve } from "node:path";
import { type CurateStep, curate, Refusal } from "@soma/concerns";
import { Exit, type ExitCode } from "../../exit";
import { print, printAside, printJson } from "../../output";

/** What a shell reports for a program that it cannot start. */
const NOT_STARTED = 127;

/** `beside` is where a `soma` installed with this program would be. */
export function runCurate(beside: string, json: boolean): ExitCode {
  const soma = process.env.SOMA_BIN || (existsSync(beside) ? beside : "soma");
  // With --json, stdout holds the summary alone.
  const [out, say] = json ? [process.stderr, printAside] : [process.stdout, print];
  try {
    const curation = curate(process.cwd(), {
      runSoma: (args, project) => start(soma, args, project, out.fd),
      onStep: (step) => (step.status === "failed" ? printAside : say)(describeStep(step)),
    });
    if (json) printJson(curation);
    else print(`curate: ${curation.ok ? "passed" : "failed"}`);
    return curation.ok ? Exit.passed : Exit.failed;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    printAside(`ERROR: ${error.message}`);
    if (json) printJson({ ok: false, error: { message: error.message } });
    return Exit.refused;
  }
}

function describeStep({ command, exit, status }: CurateStep): string {
  if (status === "failed") return `ERROR: 'soma ${command}' failed (exit ${exit})`;
  return `Soma: ${command} ${status === "passed" ? "passed" : "not evaluated (exit 3) and does not fail curate"}`;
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
