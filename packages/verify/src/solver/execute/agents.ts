/** Models and votes. A model's tools run inside the caller's transaction, any of them, any number of times. */
import type { CallSite, Handler } from "@soma/lang";
import { equals, not } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import { is, make, part, text, UNIT } from "../values/value";
import { callHandler } from "./calls";
import { attempt } from "./control";
import { argumentsFor } from "./entries";
import { endStep, repeat } from "./havoc";
import type { Run } from "./run";
import type { Arrival } from "./state";

/** How many tools a search lets the model call in one `think`. */
const SEARCHED_TOOL_CALLS = 2;
const SEARCHED_VOTERS = 5n;

/** In a task each round ends a step. The tools of one round stand for those of all, since each starts afresh. */
export function askModel(builtin: string, site: CallSite, run: Run): Term {
  const { span } = site.node;
  endStep(span, run);
  if (site.dispatches.length > 0) {
    const useTool = (): Term => callOneOf(site, (tool) => toolArguments(tool, run), run);
    if (run.script) searchTools(useTool, site, run);
    else {
      anyNumberOfTimes("the model's use of tools", site, useTool, run);
      endStep(span, run);
    }
  }
  const value = builtin === "think" ? text(variable("Int")) : make("map", variable("Ref"));
  run.script?.happenings.push({ kind: "reply", builtin, value, when: run.state.when });
  return value;
}

/** In a task the voters commit on their own, between two of its steps, and are proven as entry points. */
export function vote(site: CallSite, [, input = UNIT, count = UNIT]: readonly Term[], run: Run): Term {
  const { span } = site.node;
  const cast = (): Term => callOneOf(site, () => [input], run);
  const voters = is("int", count) === true ? part("int", count) : undefined;
  if (run.context.isTask) endStep(span, run);
  else if (run.script && typeof voters === "bigint" && voters <= SEARCHED_VOTERS) {
    for (let voter = 0n; voter < voters; voter++) cast();
  } else anyNumberOfTimes("`vote`", site, cast, run);
  const result = variable("Ref");
  run.noteGap("the result of `vote`", span, [result]);
  return make("map", result);
}

function anyNumberOfTimes(what: string, site: CallSite, work: () => Term, run: Run): void {
  const done: Arrival[] = [];
  const iterate = (): void => {
    run.leave(done, variable("Bool"));
    work();
  };
  repeat(what, site.node.span, run.setting.footprints.ofCode(site.dispatches.map(({ body }) => body)), iterate, run);
  run.gather(done);
}

function searchTools(useTool: () => Term, site: CallSite, run: Run): void {
  const from = (made: number): Term => {
    if (made === SEARCHED_TOOL_CALLS) return UNIT;
    const calls = variable("Bool");
    run.prefer(not(calls), 5);
    return run.branch(calls, () => {
      useTool();
      from(made + 1);
      return made === 0 ? endStep(site.node.span, run) : UNIT;
    });
  };
  from(0);
}

/** One that fails is undone, and its caller goes on. */
function callOneOf({ dispatches, node }: CallSite, argumentsOf: (handler: Handler) => Term[], run: Run): Term {
  const choice = variable("Int");
  const call = (handler: Handler) => (): Term => {
    const args = argumentsOf(handler);
    return attempt(() => callHandler(handler, args, node.span, run), run);
  };
  return run.cases(
    dispatches.map((handler, at) => [at === dispatches.length - 1 || equals(choice, BigInt(at)), call(handler)]),
    () => UNIT,
  );
}

function toolArguments(tool: Handler, run: Run): Term[] {
  const args = argumentsFor(tool, run);
  run.script?.happenings.push({ kind: "tool", tool, args, when: run.state.when });
  return args;
}
