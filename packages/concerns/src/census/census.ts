/** The census: evaluates every valid concern on recent history, and appends one ledger row for each. */
import type { Chained } from "@soma/ledger";
import type { HistoryOptions } from "../commits";
import { excludeGenerated, openWorkspace } from "../files/workspace";
import type { Repository } from "../git/repository";
import { describeProblem, fileProblem, Refusal } from "../refusal";
import { FireIndex, type Survey } from "./fires";
import { currentInputs, type Inputs, openConcernLedger } from "./inputs";
import { type CensusRow, deriveRow } from "./row";
import { type LedgerVerification, refusingLedgerErrors, verifyRows } from "./verify";

export interface CensusOptions extends HistoryOptions {
  /** How many commits to evaluate. Merges and root commits are passed over. */
  readonly last: number;
  /** Where to count back from. Default `HEAD`. */
  readonly ref?: string;
  /** The clock behind each row's `ts`. */
  readonly now?: () => Date;
}

export interface CensusReport {
  readonly path: string;
  readonly range: CensusRow["rev_range"];
  readonly rows: readonly Chained<CensusRow>[];
  /** The ids of concerns that a person may want to quarantine. Null without a verdict log. */
  readonly proposals: readonly string[] | null;
  /** What is wrong with the concerns that are invalid, and so got no row. */
  readonly warnings: readonly string[];
  /** Of the rows that were there before. */
  readonly verification: LedgerVerification;
}

export async function takeCensus(repository: Repository, options: CensusOptions): Promise<CensusReport> {
  const workspace = await openWorkspace(repository);
  const { git, catalog } = workspace;
  const { ref = "HEAD", last, now = () => new Date() } = options;
  const inputs = await currentInputs(workspace);
  if (inputs.recallProblems.length > 0) throw new Refusal("The recall set is not valid.", inputs.recallProblems);
  inputs.log?.refuseMalformed();
  const file = await openConcernLedger(workspace);
  const index = new FireIndex(git, inputs.concerns, options);
  const survey = await index.survey(ref, await git.commit(ref), last);
  if (survey instanceof Refusal) throw survey;
  return refusingLedgerErrors(async () => {
    const verification = await verifyRows(file, { objects: git.objects, inputs, index }, {});
    if (verification.status === "failed") throw unverified(verification);
    const derived = deriveRows(survey, inputs, now().toISOString());
    if (derived.length > 0) await excludeGenerated(workspace);
    const rows = await file.ledger.append(derived);
    const proposals = inputs.log ? rows.filter(deservesQuarantine).map((row) => row.concern_id) : null;
    const warnings = catalog.problems.map((problem) => `Skipped as invalid: ${describeProblem(problem)}`);
    return { path: file.path, range: survey.range, rows, proposals, warnings, verification };
  });
}

function deriveRows(survey: Survey, { concerns, recalls, log }: Inputs, ts: string): CensusRow[] {
  const shared = { ts, range: survey.range, recall: recalls[0], verdicts: log && { log, lines: log.lines } };
  return concerns.map((concern) => {
    const fires = survey.firesOf(concern);
    // A row of zeros would be a false record, and a missing row a gap that nobody notices.
    if (fires instanceof Refusal) throw new Refusal(`Nothing was appended. ${fires.reason}`, fires.problems);
    return deriveRow({ ...shared, concern, fires });
  });
}

/** Every fire was judged, and judged harmless. A fire rate alone never proposes anything. */
function deservesQuarantine(row: CensusRow): boolean {
  return row.fired > 0 && row.rubric_pass === row.fired && row.state !== "quarantined";
}

function unverified({ path, failures }: LedgerVerification): Refusal {
  const fix = "Undo the damage, restore a good copy, or move it aside to start a new one.";
  const problems = failures.map((failure) => fileProblem(path, failure.message));
  return new Refusal(`The ledger does not verify, so nothing was appended. ${fix}`, problems);
}
