/** Terminal text for the census and its ledger. */
import type { CensusReport } from "../census/census";
import type { CensusRow } from "../census/row";
import type { LedgerSummary, TrendPoint } from "../census/trends";
import type { LedgerVerification } from "../census/verify";
import { count, printable, shortId } from "../text";
import { type Palette, PLAIN, page, table } from "./lines";

const NO_VERDICTS =
  "quarantine proposals: not evaluated (no rubric verdict stream; fire rate alone never proposes a quarantine)";
const SHOWN_CENSUSES = 10;

const COUNT_HEADINGS = ["fired", "expected", "unexpected", "rubric_pass", "rubric_fail", "not_evaluated", "overrides"];
export const TREND_HEADINGS = ["date", "head", "state", "commits", ...COUNT_HEADINGS];

function countCells(row: Omit<CensusRow, "fires">): number[] {
  const { fired, fired_expected, fired_unexpected, rubric_pass, rubric_fail, not_evaluated, overrides } = row;
  return [fired, fired_expected, fired_unexpected, rubric_pass, rubric_fail, not_evaluated, overrides];
}

export function trendCells(point: TrendPoint): (string | number)[] {
  const { ts, rev_range, state } = point;
  return [ts.slice(0, 10), shortId(rev_range.head), state, rev_range.commits, ...countCells(point)];
}

export function formatCensus({ path, range, rows, proposals }: CensusReport): string {
  const cells = rows.map((row) => [row.concern_id, row.state, ...countCells(row)]);
  const span = `${count(range.commits, "commit")} back from ${range.ref} (${shortId(range.head)})`;
  return page([
    printable(`census: ${span}; ${count(rows.length, "row")} appended to ${path}`),
    ...(rows.length > 0 ? table([["concern", "state", ...COUNT_HEADINGS], ...cells]) : []),
    ...(proposals ? proposalLines(rows, proposals) : [NO_VERDICTS]),
  ]);
}

function proposalLines(rows: readonly CensusRow[], proposals: readonly string[]): string[] {
  const lines = rows.flatMap(({ concern_id: id, fired, fires, overrides, not_evaluated }) => {
    if (not_evaluated > 0) return `no proposal for ${id}: ${not_evaluated} of ${fired} fire(s) have no rubric verdict`;
    if (!proposals.includes(id)) return [];
    const revs = fires.map((fire) => fire.sha).join(", ");
    return `PROPOSE quarantine ${id}: fired ${fired} times, 0 rubric_fail, ${overrides} overrides with revs: ${revs}`;
  });
  return lines.length > 0 ? lines : ["quarantine proposals: none"];
}

export function formatVerification(verification: LedgerVerification, palette: Palette = PLAIN): string {
  const { status, rows, rederived, chainOnly, failures } = verification;
  if (status === "absent") return "ledger: absent\n";
  const counts = `${count(rows, "row")} read, ${rederived} re-derived, ${chainOnly.length} chain-only`;
  return page([
    ...chainOnly.map(({ row, concern_id, reason }) => printable(`row ${row} (${concern_id}): chain-only, ${reason}`)),
    ...failures.map(({ message }) => `${palette.bad("FAIL")} ${printable(message)}`),
    `ledger: ${(status === "failed" ? palette.bad : palette.good)(status)} (${counts})`,
  ]);
}

export function formatLedger({ status, trends, failure }: LedgerSummary, palette: Palette = PLAIN): string {
  if (status === "absent") return "ledger: absent\n";
  const tables = trends.flatMap(({ id, censuses }) => {
    const shown = censuses.slice(-SHOWN_CENSUSES);
    const part = shown.length < censuses.length ? ` (the last ${shown.length} of ${censuses.length} censuses)` : "";
    return [`concern ${printable(id)}${part}`, ...table([TREND_HEADINGS, ...shown.map(trendCells)]), ""];
  });
  const rows = trends.reduce((sum, trend) => sum + trend.censuses.length, 0);
  const state = failure
    ? `${palette.bad("broken")} at ${printable(failure.message)}`
    : `${count(rows, "row")}, chain intact`;
  return page([...tables, `ledger: ${state}`]);
}
