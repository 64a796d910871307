/** Terminal text for writing a concern and gathering its evidence. */
import type { InitReport } from "../authoring/init";
import type { ConcernList, Trial, Validation } from "../authoring/inspect";
import type { Template } from "../authoring/templates";
import { describeProblem, type Problem } from "../refusal";
import type { CommitResult, ConcernResult, SetReport } from "../sets/evaluate";
import type { Promotion } from "../sets/promote";
import { count, printable, shortId } from "../text";
import { indentedMatches, type Palette, PLAIN, page, table } from "./lines";

export function formatInit({ id, created }: InitReport): string {
  const next = `Edit it, then see where it would have fired: soma concerns try ${id}`;
  return page([...created.map((path) => `created ${printable(path)}`), `${id} is in shadow. ${next}`]);
}

export function formatTemplates(templates: readonly Template[]): string {
  return page(
    table([["template", "severity", "title"], ...templates.map((row) => [row.name, row.severity, row.title])]),
  );
}

export function formatList({ folder, concerns }: ConcernList): string {
  if (concerns.length === 0)
    return `No valid concerns in ${printable(folder)}. Add one with 'soma concerns init <id>'.\n`;
  const rows = concerns.map(({ id, state, severity, title }) => [id, state, severity, title]);
  return page(table([["id", "state", "severity", "title"], ...rows]));
}

export function formatProblems(problems: readonly Problem[], palette: Palette = PLAIN): string {
  return page(problems.map((problem) => `${palette.bad("error:")} ${printable(describeProblem(problem))}`));
}

export function formatValidation({ concerns, problems }: Validation, palette: Palette = PLAIN): string {
  const summary = `validate: ${count(concerns, "valid concern")}, ${count(problems.length, "problem")}`;
  return formatProblems(problems, palette) + page([summary]);
}

export function formatTrial({ id, commits, shallow, fires }: Trial, palette: Palette = PLAIN): string {
  if (commits === 0 && !shallow) {
    return `No commit has a parent to be compared with yet. Edit a file, and try ${id} with 'soma concerns check'.\n`;
  }
  return page([
    ...fires.flatMap((fire) => [commitLine(fire, palette), ...indentedMatches(fire.matches, "  ")]),
    `${id} would have fired on ${fires.length} of ${count(commits, "commit")}${shallow ? " (the clone is shallow)" : ""}`,
  ]);
}

export function formatSet({ set, status, reason, concerns, unnamed }: SetReport, palette: Palette = PLAIN): string {
  if (status === "not_evaluated") return `${set}: not evaluated (${printable(reason ?? "")})\n`;
  const failed = concerns.filter((concern) => !concern.passed).length;
  return page([
    ...concerns.flatMap((concern) => (set === "recall" ? recallLines : toleranceLines)(concern, palette)),
    ...unnamed.map((id) => palette.faint(`--   ${id}: not evaluated (no entry names it)`)),
    `${set}: ${status} (${failed > 0 ? `${failed} of ` : ""}${count(concerns.length, "concern")})`,
  ]);
}

function recallLines({ id, passed, fires, commits }: ConcernResult, palette: Palette): string[] {
  const missed = commits.filter(({ matches }) => matches.length === 0);
  return [
    `${verdict(passed, palette)} ${id}: fired on ${fires} of ${count(commits.length, "commit")}`,
    ...missed.map((commit) => `     missed ${commitLine(commit, palette)}`),
  ];
}

function toleranceLines({ id, passed, fires, commits, tolerance }: ConcernResult, palette: Palette): string[] {
  const fired = commits.filter(({ matches }) => matches.length > 0);
  const allowed = `${passed ? "within" : "above"} its tolerance of ${tolerance}`;
  return [
    `${verdict(passed, palette)} ${id}: fired on ${fires} of ${count(commits.length, "good commit")}, ${allowed}`,
    ...fired.flatMap((commit) => [
      `     ${commitLine(commit, palette)}`,
      ...indentedMatches(commit.matches, "       "),
    ]),
  ];
}

export function formatPromotion({ id, path, status, tolerance, wanted }: Promotion, palette: Palette = PLAIN): string {
  const outcomes: Record<Promotion["status"], string> = {
    promoted: `${id} is now active in ${printable(path)}. It gates once that edit is on the base branch.`,
    already_active: `${id} is already active.`,
    above_tolerance: `refused, because ${id} is above its tolerance. Narrow its triggers first.`,
    not_evaluated: `refused, because no known-good commit names ${id}.\n${wanted ? entryAdvice(id, wanted) : ""}`,
  };
  return `${tolerance ? formatSet(tolerance, palette) : ""}promote: ${outcomes[status]}\n`;
}

function entryAdvice(id: string, { path, hasEntries, commit }: NonNullable<Promotion["wanted"]>): string {
  if (commit === null) {
    return "A repository's first commit has no parent, and cannot be one. Commit a good change on top, and promote again.";
  }
  const entry = [`  - commit: '${commit}'`, `    expect_silent: [${id}]`];
  const step = `${hasEntries ? "add this to the entries of" : "save this as"} ${printable(path)}`;
  const lines = hasEntries ? entry : ["schemaVersion: 1", "entries:", ...entry];
  return [`If HEAD is good, ${step}, and promote again:`, "", ...lines].join("\n");
}

function verdict(passed: boolean, palette: Palette): string {
  return passed ? palette.good("ok  ") : palette.bad("FAIL");
}

function commitLine({ commit, subject }: Pick<CommitResult, "commit" | "subject">, palette: Palette): string {
  return `${palette.faint(shortId(commit))} ${printable(subject)}`;
}
