/** An edit to one handler leaves the questions about the others as they were, so their answers are kept. */
import type { Solver } from "@soma/verify";

/** Of the questions that are kept. The ones asked longest ago go first. */
const MAX_CHARACTERS = 32_000_000;

export function remembering(solver: Solver): Solver {
  const answers = new Map<string, string>();
  let characters = 0;
  return {
    async evaluate(script) {
      // Without a turn of the event loop, a run of known answers would keep out requests and the next edit.
      await new Promise((resolve) => setTimeout(resolve));
      const answer = answers.get(script) ?? (await solver.evaluate(script));
      if (!answers.delete(script)) characters += script.length;
      answers.set(script, answer);
      for (const oldest of answers.keys()) {
        if (characters <= MAX_CHARACTERS) break;
        answers.delete(oldest);
        characters -= oldest.length;
      }
      return answer;
    },
  };
}
