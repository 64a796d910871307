/** `soma concerns census` with ten concerns: against `git log -p`, at ten times the commits, and on a long ledger. */
import { createHash } from "node:crypto";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type CensusReport,
  type CensusRow,
  initConcern,
  listTemplates,
  openRepository,
  takeCensus,
} from "@soma/concerns";
import { openLedger } from "@soma/ledger";
import { createDeltaSource } from "@soma/verify/delta";
import { buildRepo, GIT_ENV, type TestRepo } from "../../test-repos/build";
import { largeHistory } from "../../test-repos/large";
import { SOMA, scratchFolder } from "../workspace";
import { compare, megabytes, nodeProcess, report, type Side, timeProcess } from "./harness";

const RANGE = 1000;
const CONCERNS = 10;
const DAYS = 100;
const COMMITS_A_DAY = 10;

export async function benchCensus(): Promise<void> {
  const history = await guardedHistory(10 * RANGE);
  const { root } = history;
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
    subject: census(root, { last: RANGE, earlier: await dailyCensuses(history) }, commitsAndCiEdits),
    baseline: subject,
    runs: 5,
    atMost: 3,
  });
}

/** The first ten starters, of which one reads the structural delta, on a history that is packed as a clone's would be. */
async function guardedHistory(commits: number): Promise<TestRepo> {
  const history = buildRepo(scratchFolder(), largeHistory(commits));
  history.git("repack", "-adfq");
  const repository = await openRepository(history.root);
  for (const { name } of listTemplates().slice(0, CONCERNS)) await initConcern(repository, name, { template: name });
  await repository.close();
  return history;
}

/**
 * A `generated_dir` with one census a day, each over a range that has moved on a little. Taking them would last
 * minutes, so their rows are cut from one long census. The run that is timed re-derives every one.
 */
async function dailyCensuses({ root, git }: TestRepo): Promise<string> {
  const repository = await openRepository(root, { git: "system", env: GIT_ENV });
  const { rows } = await takeCensus(repository, {
    last: RANGE + DAYS * COMMITS_A_DAY,
    deltaSource: createDeltaSource(),
  });
  await repository.close();
  const [ids, generated] = [git("rev-list", "HEAD").split("\n"), scratchFolder()];
  const ledger = openLedger<CensusRow>(join(generated, "concern-ledger.jsonl"));
  for (let back = DAYS * COMMITS_A_DAY; back > 0; back -= COMMITS_A_DAY) {
    await ledger.append(
      rows.map(({ prev: _prev, row_sha256: _hash, ...row }) => narrow(row, ids.slice(back, back + RANGE))),
    );
  }
  return generated;
}

function narrow(row: CensusRow, ids: string[]): CensusRow {
  const inRange = new Set(ids);
  const fires = row.fires.filter(({ sha }) => inRange.has(sha));
  const hash = `sha256:${createHash("sha256").update(ids.join("\n")).digest("hex")}`;
  const rev_range = { ref: "HEAD", head: ids[0] ?? "", last: ids.length, commits: ids.length, hash };
  const fired = fires.length;
  return { ...row, rev_range, fires, fired, fired_unexpected: fired, not_evaluated: fired, never_fired: fired === 0 };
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
    return taken.rows.length === CONCERNS && taken.verification.rederived === rederived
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
