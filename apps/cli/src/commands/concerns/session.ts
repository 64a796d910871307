/** What every concerns command needs around it: the repository, progress, output, and refusals as exit 2. */
import { realpathSync } from "node:fs";
import {
  type ChangeOptions,
  type DeltaSource,
  type HistoryOptions,
  openRepository,
  type Progress,
  pullRequestBase,
  Refusal,
  type Repository,
} from "@soma/concerns";
import { formatJson, type Palette, printable } from "@soma/concerns/reports";
import { Exit, type ExitCode } from "../../exit";
import { outputColours, printAside, printError, statusLine } from "../../output";
import { writeOutput } from "../../standard-output";

export interface CommonFlags {
  readonly json?: boolean;
  readonly git?: "system" | "embedded";
}

export interface Outcome {
  /** What `--json` prints. */
  readonly data: unknown;
  readonly text: string | Uint8Array;
  readonly exit?: ExitCode;
}

const colours = outputColours();
export const palette: Palette = { good: colours.green, bad: colours.red, faint: colours.dim };

/** Loaded only if some concern has a `structure` trigger. */
let loadedSource: Promise<DeltaSource> | undefined;
const deltaSource: DeltaSource = async (request) => {
  loadedSource ??= import("@soma/verify/delta").then(({ createDeltaSource }) => createDeltaSource());
  return (await loadedSource)(request);
};

export async function inRepository(
  flags: CommonFlags,
  work: (repository: Repository, history: HistoryOptions) => Promise<Outcome>,
): Promise<void> {
  const progress = statusLine();
  const onProgress = ({ done, total }: Progress): void => progress.show(`${done} of ${total} commits`);
  try {
    const repository = await openRepository(workingFolder(), { git: flags.git ?? "auto", env: process.env });
    const outcome = await work(repository, { onProgress, deltaSource }).finally(() => {
      progress.clear();
      return repository.close();
    });
    print(flags, outcome);
  } catch (error) {
    refuse(flags, error);
  }
}

export function changeOf({ base, head, staged }: ChangeOptions): ChangeOptions {
  return { base: base ?? pullRequestBase(process.env), head, staged };
}

export function print(flags: CommonFlags, { data, text, exit = Exit.passed }: Outcome): void {
  process.exitCode = exit;
  writeOutput(flags.json ? formatJson(data) : text);
}

export function warn(message: string): void {
  printAside(`warning: ${printable(message)}`);
}

/** A file that the system will not read or write is the user's to fix too. Anything else is a fault of ours. */
function refuse(flags: CommonFlags, error: unknown): void {
  const refusal = error instanceof Error && "syscall" in error ? new Refusal(error.message) : error;
  if (!(refusal instanceof Refusal)) throw error;
  printError(refusal.message);
  const data = { ok: false, error: { message: refusal.reason, problems: refusal.problems } };
  print(flags, { data, text: "", exit: Exit.refused });
}

/** The path as the shell entered it, so that the gate can tell when it leads through a symlink. */
function workingFolder(): string {
  const [real, entered] = [process.cwd(), process.env.PWD];
  try {
    return entered && realpathSync(entered) === real ? entered : real;
  } catch {
    return real;
  }
}
