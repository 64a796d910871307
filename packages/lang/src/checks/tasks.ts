/** A `[task]` that has no effect, calls that undo one, and what its steps leave open. */
import type { Reporter } from "../diagnostics/reporter";
import { type Body, builtinOf, type CallSite, calledHandler, withLambdas } from "../model/body";
import type { Cell, Handler, ResolvedProgram } from "../model/program";
import type { Span } from "../source/source-file";
import type { Identifier } from "../syntax/code";
import { runningCells } from "./check";
import { checkSteps } from "./task-steps";
import { thinkersFrom } from "./thinking";

export function checkTasks(program: ResolvedProgram, reporter: Reporter): void {
  if (!runningCells(program).some(hasTask)) return;
  const entries = runningCells(program)
    .flatMap(({ handlers, timers }) => [...handlers.values(), ...timers])
    .map(({ syntax, body }) => ({ body, mark: syntax.annotations.find(isTaskMark) }));
  const tasks = entries.flatMap(({ body, mark }) => (mark ? [body] : []));
  const [thinkers, trails] = [thinkersFrom(tasks), checkSteps(tasks, program, reporter)];
  for (const { body, mark } of entries) {
    if (!mark) for (const part of withLambdas(body)) checkTaskCalls(part, reporter);
    else if (!thinkers.has(body) && !trails.get(body)?.pause && !program.effects.get(body)?.callsUnknownLambda) {
      reporter.report("task-never-thinks", mark.span, {});
    }
  }
}

function hasTask({ syntax }: Cell): boolean {
  return syntax.sections.some((section) => "annotations" in section && section.annotations.some(isTaskMark));
}

function isTaskMark({ text }: Identifier): boolean {
  return text === "task";
}

function checkTaskCalls({ calls, emits }: Body, reporter: Reporter): void {
  const check = (callee: Handler | undefined, span: Span): void => {
    if (!callee || !isTask(callee)) return;
    const related = [{ message: "the task is declared here", span: callee.syntax.name.span }];
    reporter.report("task-called-from-plain", span, { name: callee.name }, { related });
  };
  for (const site of calls) check(calledHandler(site) ?? voterOf(site), site.node.name.span);
  for (const { node, listeners } of emits) check(listeners.find(isTask), node.event.span);
}

function voterOf(site: CallSite): Handler | undefined {
  return builtinOf(site)?.name === "vote" ? site.dispatches[0] : undefined;
}

export function isTask({ annotations }: Handler): boolean {
  return annotations.has("task");
}
