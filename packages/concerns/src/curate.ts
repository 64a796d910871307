/** `cns curate`: the three commands that keep a project's evidence in order, and what their exit codes mean. */
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Refusal } from "./refusal";

const COMMANDS = ["verify", "concerns recall", "concerns tolerance"];
const NOT_EVALUATED = 3;

export interface CurateStep {
  /** The words after `soma`. */
  readonly command: string;
  readonly exit: number;
  readonly status: "passed" | "failed" | "not_evaluated";
}

export interface CurateOptions {
  /** Runs `soma` with these arguments in the project's folder, and gives its exit code. */
  runSoma(args: string[], project: string): number;
  readonly onStep?: (step: CurateStep) => void;
}

export interface Curation {
  /** A step that had nothing to evaluate does not fail it. */
  readonly ok: boolean;
  readonly steps: readonly CurateStep[];
}

/** Every step runs, whatever became of those before it. */
export function curate(folder: string, { runSoma, onStep }: CurateOptions): Curation {
  const project = findProject(resolve(folder));
  const steps = COMMANDS.map((command): CurateStep => {
    const exit = runSoma(command.split(" "), project);
    const status = exit === 0 ? "passed" : exit === NOT_EVALUATED ? "not_evaluated" : "failed";
    onStep?.({ command, exit, status });
    return { command, exit, status };
  });
  return { ok: steps.every(({ status }) => status !== "failed"), steps };
}

/** It needs no repository, but stops at the top of one. */
function findProject(folder: string): string {
  if (existsSync(join(folder, "soma.toml"))) return folder;
  if (!existsSync(join(folder, ".git")) && folder !== dirname(folder)) return findProject(dirname(folder));
  throw new Refusal("There is no soma.toml in this folder or above it. Run 'soma init' or 'soma concerns init <id>'.");
}
