/** `soma concerns census` with ten concerns: against `git log -p`, at ten times the commits, and on a long ledger. */
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type CensusReport, initConcern, listTemplates, openRepository, takeCensus } from "@soma/concerns";
import { buildRepo, GIT_ENV } from "../../test-repos/build";
import { largeHistory } from "../../test-repos/large";
import { SOMA, scratchFolder } from "../workspace";
import { compare, megabytes, nodeProcess, report, type Side, timeProcess } from "./harness";

const RANGE = 1000;
const DAYS = 100;
const COMMITS_A_DAY = 10;

export async function benchCensus(): Promise<void> {
  const root = await guardedHistory(10 * RANGE);
  const work = "census, 1,000 commits";
  const subject = census(root, { last: RANGE }, commitsAndCiEdits);
  const pair = { work, against: "git log -p", subject, baseline: gitLog(root), runs: 5, atMost: 3 };
  const { peakBytes = 0 } = await compare(pair);
  report(`${work}, memory`, "", megabytes(peakBytes), "300 MB", peakBytes < 300 * 2 ** 20);
  await compare({
    work: "census, 10,000 commits",
    against: "1,000",
    subject: census(root, { last: 10 * RANGE }, wholeRangeOf),
    baseline: census(root, { last: RANGE }, wholeRangeOf),
    runs: 3,
    atMost: 12,
  });
  await compare({
    work: `census after ${DAYS} daily ones`,
    against: "the first",
    subject: census(root, { last: RANGE, earlier: await dailyCensuses(root) }, commitsAndCiEdits),
    baseline: subject,
    runs: 5,
    atMost: 3,
  });
}

/** Every starter and the blank concern, on a history that is packed as a clone's would be. */
async function guardedHistory(commits: number): Promise<string> {
  const { root, git } = buildRepo(scratchFolder(), largeHistory(commits));
  git("repack", "-adfq");
  const repository = await openRepository(root);
  for (const { name } of listTemplates()) await initConcern(repository, name, { template: name });
  await initConcern(repository, "blank");
  await repository.close();
  return root;
}

/** A `generated_dir` with one census a day, each over a range that has moved on a little. */
async function dailyCensuses(root: string): Promise<string> {
  const [generated, kept] = [join(root, ".soma"), scratchFolder()];
  rmSync(generated, { recursive: true, force: true });
  const repository = await openRepository(root, { git: "system", env: GIT_ENV });
  for (let day = DAYS; day > 0; day--)
    await takeCensus(repository, { last: RANGE, ref: `HEAD~${day * COMMITS_A_DAY}` });
  await repository.close();
  cpSync(generated, kept, { recursive: true });
  return kept;
}

/** Each run starts from no ledger, or from a copy of the `earlier` one, all of which it must re-derive. */
function census(
  root: string,
  { last, earlier }: { last: number; earlier?: string },
  resultOf: (report: CensusReport) => string,
): Side {
  const read = (output: string): string => {
    const taken: CensusReport = JSON.parse(output);
    const rederived = earlier === undefined ? 0 : DAYS * taken.rows.length;
    return taken.rows.length === 10 && taken.verification.rederived === rederived
      ? resultOf(taken)
      : "rows are missing";
  };
  const reset = (): void => {
    rmSync(join(root, ".soma"), { recursive: true, force: true });
    if (earlier !== undefined) cpSync(earlier, join(root, ".soma"), { recursive: true });
  };
  return nodeProcess([SOMA, "concerns", "census", "--last", String(last), "--json"], read, root, reset);
}

function commitsAndCiEdits({ range, rows }: CensusReport): string {
  return `${range.commits} commits, ${rows.find((row) => row.concern_id === "ci-edited")?.fired} edit CI`;
}

function wholeRangeOf({ range }: CensusReport): string {
  return `${range.commits / range.last} of the range from ${range.head}`;
}

function gitLog(root: string): Side {
  return () => {
    const sample = timeProcess("git", ["log", "-p", `--max-count=${RANGE}`], root);
    const times = (line: RegExp): number => sample.result.match(line)?.length ?? 0;
    return { ...sample, result: `${times(/^commit /gm)} commits, ${times(/^diff --git a\/\.github\//gm)} edit CI` };
  };
}
