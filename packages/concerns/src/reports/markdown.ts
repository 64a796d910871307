/** A check as Markdown, for a terminal or a pull request. Text from the change stays inside code spans and blocks. */
import type { CheckReport, Fire } from "../gate/check";
import { ADDED, MODIFIED } from "../gate/lifecycle";
import { printable, shortId } from "../text";
import { matchLines, page } from "./lines";
import { rubricSummary, verdictLines } from "./rubric";

const SHOWN_UNSCANNED = 20;

export function formatMarkdown(report: CheckReport): string {
  const sections = [
    [`# Concerns: ${report.red ? "red" : "green"}`],
    ...report.fired
      .filter(({ red }) => red)
      .slice(0, 1)
      .map(reasonLines),
    codeBlock(summaryLines(report)),
    ...report.fired.flatMap(fireSections),
    ...titled(
      "Notes",
      report.notes.map((note) => `* ${note.message}`),
    ),
    ...titled("Unscanned", unscannedLines(report)),
  ];
  return sections.map(page).join("\n");
}

/** For a reader who reads nothing else. */
function reasonLines({ id, matches: [first] }: Fire): string[] {
  return [
    `Stopped by ${id}, in ${codeSpan(printable(first?.path ?? ""))}: ${codeSpan(printable(first?.text.trim() || "a blank line"))}`,
  ];
}

export function summaryLines(report: CheckReport): string[] {
  const { gating, notGating, baseVersionsGating } = report.lifecycle;
  return [
    `merge base: ${shortId(report.base)}`,
    `head: ${/^[0-9a-f]+$/.test(report.head) ? shortId(report.head) : report.head}`,
    `delta_sha: ${report.delta_sha}`,
    `project root: ${report.projectRoot}`,
    `files changed: ${report.filesChanged}`,
    `concerns gating: ${gating.length}`,
    `fired: ${new Set(report.fired.map((fire) => fire.id)).size}`,
    `not gating: ${notGating.map(({ id, state }) => `${id} (${state})`).join(", ") || "none"}`,
    ...(baseVersionsGating.length > 0 ? [`base versions gating: ${baseVersionsGating.join(", ")}`] : []),
    `rubric: ${rubricSummary(report.fired)}`,
  ].map(printable);
}

/** How a fire bears on the result, in brackets. */
export function standing(fire: Fire): string {
  const { gating, red, severity, state, stateReason, version } = fire;
  // A modified file's bytes are as new as an added file's, and the two carry the same mark.
  if (!hasLanded(fire)) return `[shadow: ${ADDED}; does not gate]`;
  if (!gating) return `[${state}; does not gate]`;
  const origin = version === "base" ? `; base version, since it is ${stateReason}` : "";
  return `[${severity}; ${red ? "red" : "red only if its rubric fails"}${origin}]`;
}

function hasLanded({ version, stateReason }: Fire): boolean {
  return version === "base" || (stateReason !== ADDED && stateReason !== MODIFIED);
}

function fireSections(fire: Fire): string[][] {
  // Only a concern that has landed may write Markdown.
  const landed = hasLanded(fire);
  const body = fire.body === "" ? [] : fire.body.split("\n").map(printable);
  const { questions, answers } = fire.rubric;
  return [
    [`## ${fire.id}: ${landed ? printable(fire.title) : codeSpan(printable(fire.title))}`],
    [standing(fire) + (!landed && fire.stateReason === MODIFIED ? ` This is the version ${MODIFIED}.` : "")],
    matchLines(fire.matches, codeSpan).map((line) => `- ${line}`),
    (landed || body.length === 0 ? body : codeBlock(body)).map((line) => `> ${line}`.trimEnd()),
    fire.gating && !answers ? questions.map((question) => `- To review: ${printable(question)}`) : [],
    verdictLines(fire, codeSpan).map((line) => `- ${line}`),
  ].filter((section) => section.length > 0);
}

export function unscannedLines({ unscanned }: CheckReport): string[] {
  const shown = unscanned.slice(0, SHOWN_UNSCANNED).map(({ path, reason }) => `* ${path} (${reason})`);
  return unscanned.length > shown.length ? [...shown, `* and ${unscanned.length - shown.length} more`] : shown;
}

function titled(title: string, lines: string[]): string[][] {
  return lines.length === 0 ? [] : [[`## ${title}`], codeBlock(lines.map(printable))];
}

function codeSpan(text: string): string {
  const ticks = backticks(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

function codeBlock(lines: string[]): string[] {
  const fence = backticks(lines.join("\n"), 3);
  return [`${fence}text`, ...lines, fence];
}

/** More backticks than any run in `text`, so that the text cannot close what they open. */
function backticks(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
