/** Runs two ways of doing one job in turns, checks that they agree, and prints medians, ratios and peak memory. */
import { spawnSync } from "node:child_process";
import { peakMemory } from "./peak-memory";

export interface Sample {
  readonly milliseconds: number;
  /** What the job came to. Both sides must give the same. */
  readonly result: string;
  readonly peakBytes?: number | undefined;
}

export type Side = () => Sample | Promise<Sample>;

export interface Pair {
  readonly work: string;
  readonly against: string;
  readonly subject: Side;
  readonly baseline: Side;
  readonly runs: number;
  /** The most that the subject's time may be, as a multiple of the baseline's. */
  readonly atMost: number;
}

export interface Comparison {
  readonly ratio: number;
  readonly peakBytes: number | undefined;
}

export async function compare({ work, against, subject, baseline, runs, atMost }: Pair): Promise<Comparison> {
  const [subjects, baselines]: [Sample[], Sample[]] = [[], []];
  // In turns, so that a change in the machine's load falls on both.
  for (let run = 0; run < runs; run++) {
    subjects.push(await subject());
    baselines.push(await baseline());
  }
  const results = new Set([...subjects, ...baselines].map(({ result }) => result));
  if (results.size !== 1) throw new Error(`${work}: the results disagree: ${[...results].join(" ≠ ")}`);
  const [ours, theirs] = [summarise(subjects), summarise(baselines)];
  const ratio = ours.milliseconds / theirs.milliseconds;
  report(
    work,
    `${describe(ours)}  against ${against}: ${describe(theirs)}`,
    `${ratio.toFixed(2)}×`,
    `${atMost}×`,
    ratio <= atMost,
  );
  return { ratio, peakBytes: ours.peakBytes };
}

/** One line of the results. A miss is printed, and is no error: timings depend on the machine. */
export function report(work: string, detail: string, figure: string, target: string, isMet: boolean): void {
  console.log(
    `${isMet ? "met " : "MISS"}  ${work.padEnd(34)} ${figure.padStart(8)} (at most ${target})  ${detail}`.trimEnd(),
  );
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MB`;
}

type Summary = Omit<Sample, "result">;

function summarise(samples: readonly Sample[]): Summary {
  const peaks = samples.flatMap(({ peakBytes }) => peakBytes ?? []);
  const milliseconds = median(samples.map((sample) => sample.milliseconds));
  return { milliseconds, peakBytes: peaks.length > 0 ? Math.max(...peaks) : undefined };
}

function describe({ milliseconds, peakBytes }: Summary): string {
  return `${milliseconds.toFixed(1)} ms${peakBytes === undefined ? "" : `, ${megabytes(peakBytes)}`}`;
}

/** Times a whole process. Its result is what it printed, and it must exit with 0. */
export function timeProcess(command: string, args: readonly string[], cwd?: string): Sample {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
  const milliseconds = performance.now() - start;
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed: ${error?.message ?? stdout + stderr}`);
  return { milliseconds, result: stdout };
}

const PRINT_PEAK = `data:text/javascript,${encodeURIComponent(`process.on("exit", () => console.log("\\n" + (${peakMemory})()))`)}`;

/**
 * A side that runs Node, each time after the untimed `prepare`. Its memory is measured once, in a run of its own,
 * since measuring it slows start-up.
 */
export function nodeProcess(
  args: readonly string[],
  resultOf: (output: string) => string,
  cwd?: string,
  prepare?: () => void,
): Side {
  let peakBytes: number | undefined;
  const run = (...flags: string[]): Sample => {
    prepare?.();
    return timeProcess(process.execPath, [...flags, ...args], cwd);
  };
  return () => {
    const lastLineOf = (text: string): string | undefined => text.trimEnd().split("\n").at(-1);
    peakBytes ??= Number(lastLineOf(run("--import", PRINT_PEAK).result));
    const { milliseconds, result } = run();
    return { milliseconds, result: resultOf(result), peakBytes };
  };
}
