/** What a check's reports say about its rubric. A judge's reasons may repeat the change, and are escaped like it. */
import type { RubricFailure } from "../files/verdicts";
import type { Fire } from "../gate/check";
import { count, printable } from "../text";

export function rubricSummary(fired: readonly Fire[]): string {
  if (!fired.some((fire) => fire.gating)) return "vacuous (no gating concern fired)";
  const answers = fired.flatMap((fire) => fire.rubric.answers ?? []);
  const failed = answers.filter(({ pass }) => !pass).length;
  const logged = fired.flatMap((fire) => fire.rubric.failures).length - failed;
  const [first] = answers;
  if (!first) return logged > 0 ? `${count(logged, "failure")} in the verdict log` : "not evaluated";
  const tally = `${answers.length - failed} passed, ${failed} failed, by ${first.mock ? "a mock (not logged)" : first.model}`;
  return logged > 0 ? `${tally}; ${count(logged, "earlier failure")} in the verdict log` : tally;
}

export function verdictLines({ rubric }: Fire, format: (text: string) => string = String): string[] {
  const said = ({ question, reason }: RubricFailure): string =>
    format(printable([question, reason].filter(Boolean).join(" ") || "no reason given"));
  const passes = (rubric.answers ?? []).filter(({ pass }) => pass);
  return [
    ...new Set(rubric.failures.map((failure) => `Rubric failed: ${said(failure)}`)),
    ...passes.map((answer) => `Rubric passed: ${said(answer)}`),
  ];
}
