/** Backtracking by replay: an attempt makes its choices as it goes, and is run again for each combination. */

/** Options listed and choices made in one search. It is a count and not a time, so the verdict is repeatable. */
const BUDGET = 200_000;

/** The options are listed only the first time that a replay gets here, so they must not be changed afterwards. */
export type Choose = <Option>(listOptions: () => readonly Option[]) => Option | undefined;

/** Whether some combination of choices makes `attempt` true, or nothing if there are too many to try. */
export function anyChoices(attempt: (choose: Choose) => boolean): boolean | undefined {
  const trail: { taken: number; readonly options: readonly unknown[] }[] = [];
  let spent = 0;
  let depth = 0;
  const choose = <Option>(listOptions: () => readonly Option[]): Option | undefined => {
    const replayed = trail[depth];
    const choice = replayed ?? { taken: 0, options: listOptions() };
    spent += replayed ? 1 : choice.options.length;
    trail[depth++] = choice;
    return choice.options[choice.taken] as Option | undefined;
  };
  for (; spent < BUDGET; depth = 0) {
    if (attempt(choose)) return true;
    let last = trail.pop();
    while (last && last.taken + 1 >= last.options.length) last = trail.pop();
    if (!last) return false;
    trail.push({ ...last, taken: last.taken + 1 });
  }
  return undefined;
}
