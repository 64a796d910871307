/** Evaluates a guard, an invariant or a rule apart from the run: the result is the condition on which it holds. */
import type { Body, Local, Rule } from "@soma/lang";
import { and } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import { text } from "../values/value";
import { runBody } from "./calls";
import type { Proposal } from "./gate";
import { isTrue } from "./operators";
import type { Run } from "./run";
import type { Arrival, State } from "./state";

export interface Case {
  readonly state: State;
  readonly proposal?: Proposal;
  /** Whether a result counts as holding. By default only `true` does. */
  readonly accepts?: (result: Term) => Term;
}

/** It holds if it gives an accepted result without raising. */
export function judge(work: () => Term, { state, proposal, accepts = isTrue }: Case, run: Run): Term {
  const outer = run.state;
  const { gaps, preferences } = run.journal;
  const [firstGap, firstPreference] = [gaps.length, preferences.length];
  run.state = { ...state, when: true, frames: [new Map()], savepoints: [] };
  const returns: Arrival[] = [];
  const context = { isJudging: true, tries: [], returns, loop: undefined, proposal, isTask: false };
  const result = run.gather(returns, run.within(context, work));
  const holds = and(run.state.when, accepts(result));
  run.state = outer;
  // They were noted as if the run were sure to get here.
  gaps.push(...gaps.splice(firstGap).map((gap) => ({ ...gap, when: and(state.when, gap.when) })));
  preferences.push(
    ...preferences.splice(firstPreference).map((each) => ({ ...each, when: and(state.when, each.when) })),
  );
  return holds;
}

export function judgeBody(body: Body, variables: ReadonlyMap<Local, Term>, state: State, run: Run): Term {
  return judge(() => runBody(body, variables, run), { state }, run);
}

export function freshKeys({ body }: Rule): Term[] {
  return body.parameters.map(() => variable("Int"));
}

/** The rule at one key for each of its variables. */
export function ruleHolds({ body }: Rule, keys: readonly Term[], state: State, run: Run): Term {
  return judgeBody(body, new Map(body.parameters.map((local, at) => [local, text(keys[at] as Term)])), state, run);
}
