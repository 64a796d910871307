/** The report as people read it: by cell, problems first, and what passed folded into a count. */

import type { Colours } from "@soma/lang";
import { NO_COLOURS, printable } from "@soma/lang/internal";
import { groupBy } from "../collections";
import type { CallsCounterexample, Finding, PathCounterexample, Verdict } from "../findings";
import type { Report } from "./report";

export interface RenderOptions {
  /** Lists every proven finding, and never shortens a path. */
  readonly verbose?: boolean;
  readonly colours?: Colours;
}

/** In the order of the report. */
const VERDICTS: readonly Verdict[] = ["failed", "unproven", "note", "proven"];

const MARKS: Readonly<Record<Verdict, { readonly mark: string; readonly colour: keyof Colours }>> = {
  failed: { mark: "✗", colour: "red" },
  unproven: { mark: "⚠", colour: "yellow" },
  note: { mark: "·", colour: "dim" },
  proven: { mark: "✓", colour: "green" },
};

/** A longer path shows this many states at each end. */
const PATH_END_STATES = 10;

/** The report's errors are counted, not shown: they are diagnostics, which have a renderer of their own. */
export function renderReport(report: Report, { verbose = false, colours = NO_COLOURS }: RenderOptions = {}): string {
  const blocks = groupByCell(report.findings).map((findings) => renderCell(findings, { verbose, colours }));
  if (blocks.length === 0 && report.ok) blocks.push("There is nothing to verify.");
  const lastLine = report.ok ? colours.green("VERIFY OK") : colours.red(`VERIFY FAILED — ${countsOf(report)}`);
  return `${[...blocks, colours.bold(lastLine)].join("\n\n")}\n`;
}

function rankOf({ verdict }: Finding): number {
  return VERDICTS.indexOf(verdict);
}

/** Sorting first puts the worst cell first, and in each cell the worst finding. */
function groupByCell(findings: readonly Finding[]): Finding[][] {
  const sorted = findings.toSorted((a, b) => rankOf(a) - rankOf(b));
  return [...groupBy(sorted, ({ cell, location }) => `${cell} ${location.file}`).values()];
}

function renderCell(findings: readonly Finding[], options: Required<RenderOptions>): string {
  const { verbose, colours } = options;
  const heading = findings
    .slice(0, 1)
    .map(({ cell, location }) => `${colours.bold(cell)} ${colours.dim(`(${printable(location.file)})`)}`);
  // A rule is what its author asked to have proven, so it is always shown.
  const isFolded = ({ verdict, property }: Finding): boolean => !verbose && verdict === "proven" && property !== "rule";
  const folded = findings.filter(isFolded);
  const lines = findings.filter((finding) => !isFolded(finding)).flatMap((finding) => renderFinding(finding, options));
  if (folded.length > 0) lines.push(`${markOf("proven", colours)} ${folded.length} proven: ${tally(folded)}`);
  return [...heading, ...lines.map((line) => `  ${line}`)].join("\n");
}

function renderFinding(finding: Finding, { verbose, colours }: Required<RenderOptions>): string[] {
  const { verdict, message, location, counterexample, assumes = [] } = finding;
  const lines = [`${markOf(verdict, colours)} ${labelOf(finding)}: ${printable(message)}`];
  if (counterexample && "path" in counterexample)
    lines.push(`    counterexample: ${renderPath(counterexample, verbose)}`);
  else if (counterexample) lines.push(...renderCalls(counterexample).map((line) => `    ${printable(line)}`));
  if (assumes.length > 0) lines.push(colours.dim(`    assumes ${printable(assumes.join("; "))}`));
  if (verdict !== "proven")
    lines.push(colours.dim(`    at ${printable(location.file)}:${location.line}:${location.column}`));
  return lines;
}

function markOf(verdict: Verdict, colours: Colours): string {
  const { mark, colour } = MARKS[verdict];
  return colours[colour](mark);
}

function labelOf({ property }: Finding): string {
  // Its message opens with the name of the property.
  return property === "cross_cell" ? "note" : property.replaceAll("_", " ");
}

/** Such as "liveness, precedence ×2". */
function tally(findings: readonly Finding[]): string {
  const groups = [...groupBy(findings, labelOf)];
  return groups.map(([label, { length }]) => (length === 1 ? label : `${label} ×${length}`)).join(", ");
}

function renderPath({ path, loopsTo }: PathCounterexample, verbose: boolean): string {
  const hidden = path.length - 2 * PATH_END_STATES;
  const shown =
    verbose || hidden < PATH_END_STATES ? path : path.toSpliced(PATH_END_STATES, hidden, `… ${hidden} more …`);
  return shown.join(" → ") + (loopsTo === undefined ? "" : ` → back to ${loopsTo}, for ever`);
}

function renderCalls({ steps, test }: CallsCounterexample): string[] {
  const run =
    steps.length === 0 ? [] : ["counterexample, replayed:", ...steps.map((step, at) => `  ${at + 1}. ${step}`)];
  return test === undefined ? run : [...run, "as a test:", ...test.split("\n").map((line) => `  ${line}`)];
}

function countsOf({ findings, errors }: Report): string {
  const counts = VERDICTS.filter((verdict) => verdict !== "note").map((verdict) => ({
    count: findings.filter((finding) => finding.verdict === verdict).length,
    noun: verdict,
  }));
  return [{ count: errors.length, noun: errors.length === 1 ? "error" : "errors" }, ...counts]
    .filter(({ count }) => count > 0)
    .map(({ count, noun }) => `${count} ${noun}`)
    .join(", ");
}
