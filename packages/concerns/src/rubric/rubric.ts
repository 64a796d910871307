/** Puts the questions of the gating concerns that fired to the judge. An answer can make a fire red, never clear it. */
import type { Change } from "../gate/change";
import type { CheckReport, Fire } from "../gate/check";
import type { Git } from "../git/repository";
import { evidenceOf } from "./evidence";
import type { Judge, OpenJudge, RubricAnswer } from "./judge";
import { appendVerdicts } from "./log";
import { askQuestion } from "./question";
import { judgeContext } from "./settings";

export async function applyRubric(
  git: Git,
  change: Change,
  report: CheckReport,
  open: OpenJudge,
): Promise<CheckReport> {
  const asked = report.fired.filter(({ gating, rubric }) => gating && rubric.questions.length > 0);
  if (asked.length === 0) return report;
  const judge = await open(await judgeContext(git, change));

  const judged = new Map<Fire, Fire>();
  for (const fire of asked) {
    const log = async (answers: readonly RubricAnswer[]): Promise<void> => {
      if (judge.mock || answers.length === 0) return;
      const about = { ts: new Date().toISOString(), concern_id: fire.id, delta_sha: report.delta_sha };
      const verdicts = answers.map(({ mock: _, ...answer }) => ({ ...about, ...answer }));
      await appendVerdicts(git, change.project, verdicts);
    };
    judged.set(fire, withAnswers(fire, await askAll(judge, fire, await evidenceOf(change.changeset, fire), log)));
  }
  const fired = report.fired.map((fire) => judged.get(fire) ?? fire);
  return { ...report, fired, red: fired.some((fire) => fire.red) };
}

/**
 * A failure is logged at once, so that stopping the run cannot lose it. Passes wait for the last answer, since a
 * census would read those of a half-answered rubric as a pass of the whole.
 */
async function askAll(
  judge: Judge,
  fire: Fire,
  evidence: string,
  log: (answers: readonly RubricAnswer[]) => Promise<void>,
): Promise<RubricAnswer[]> {
  const answers: RubricAnswer[] = [];
  let logged = 0;
  for (const question of fire.rubric.questions) {
    answers.push(await askQuestion(judge, fire, evidence, question));
    if (answers.length < fire.rubric.questions.length && answers.every(({ pass }) => pass)) continue;
    await log(answers.slice(logged));
    logged = answers.length;
  }
  return answers;
}

function withAnswers(fire: Fire, answers: readonly RubricAnswer[]): Fire {
  const failed = answers.filter(({ pass }) => !pass).map(({ question, reason }) => ({ question, reason }));
  const failures = [...fire.rubric.failures, ...failed];
  return { ...fire, red: fire.red || failed.length > 0, rubric: { ...fire.rubric, failures, answers } };
}
