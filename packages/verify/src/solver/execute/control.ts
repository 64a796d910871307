/** `if` and `try`. */
import type * as syntax from "@soma/lang/syntax";
import { type Term, variable } from "../smt/term";
import type { Store } from "../values/tables";
import { text, UNIT } from "../values/value";
import { record } from "./expressions";
import { condition } from "./operators";
import type { Run } from "./run";
import { type Arrival, join } from "./state";
import { executeBlock } from "./statements";

export function evaluateIf({ condition: test, consequent, otherwise }: syntax.If, run: Run): Term {
  return run.branch(
    condition(test, run),
    () => executeBlock(consequent, run),
    () => (otherwise ? executeBlock(otherwise, run) : UNIT),
  );
}

export function evaluateTry({ body }: syntax.Try, run: Run): Term {
  return attempt(() => executeBlock(body, run), run);
}

/** A failure takes storage back to the savepoint, and leaves the variables as they were when it happened. */
export function attempt(work: () => Term, run: Run): Term {
  const { tries } = run.context;
  const { savepoints, frames, store } = run.state;
  const failures: Arrival[] = [];
  run.update({ savepoints: [...savepoints.slice(0, tries.length), store] });
  const value = run.within({ tries: [...tries, failures] }, () => {
    run.mayFail();
    return work();
  });
  const [first, ...others] = failures.map(({ state, value: kind }) => ({
    state: { ...state, store: state.savepoints[tries.length] as Store, frames: state.frames.slice(0, frames.length) },
    value: kind,
  }));
  const success = record({ value, error: UNIT }, run);
  if (!first) return success;
  const { state, value: kind } = join([first, ...others]);
  const failure = record({ value: UNIT, error: text(variable("Int")), kind, detail: text(variable("Int")) }, run);
  return run.gather([{ state, value: failure }], success);
}
