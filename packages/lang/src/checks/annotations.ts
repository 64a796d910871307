/** The annotations of handlers and timers, and calls that undo a `[task]`. */
import type { Reporter } from "../diagnostics/reporter";
import { type Body, withLambdas } from "../model/body";
import type { Handler } from "../model/program";
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import { allHandlers, delegateOf, type ResolvedProgram, runningCells } from "./check";

const ANNOTATIONS: ReadonlySet<string> = new Set(["task", "native", "deterministic", "record"]);

export function checkAnnotations(program: ResolvedProgram, reporter: Reporter): void {
  const handlers = allHandlers(program);
  for (const { syntax } of handlers) checkWritten(syntax.annotations, reporter);
  if (!handlers.some(isTask)) return;
  for (const cell of runningCells(program)) {
    for (const { syntax, body } of [...cell.handlers.values(), ...cell.timers]) {
      if (syntax.annotations.some(({ text }) => text === "task")) continue;
      for (const part of withLambdas(body)) checkTaskCalls(part, reporter);
    }
  }
}

function checkWritten(annotations: readonly syntax.Identifier[], reporter: Reporter): void {
  for (const { text: name, span } of annotations) {
    if (ANNOTATIONS.has(name)) continue;
    reporter.report("annotation-unknown", span, { name }, { misspelt: { word: name, candidates: ANNOTATIONS } });
  }
  const native = annotations.find(({ text }) => text === "native");
  if (native && annotations.some(({ text }) => text === "task"))
    reporter.report("annotation-conflict", native.span, {});
}

function checkTaskCalls({ calls, emits }: Body, reporter: Reporter): void {
  const check = (callee: Handler | undefined, span: Span): void => {
    if (!callee || !isTask(callee)) return;
    const related = [{ message: "the task is declared here", span: callee.syntax.name.span }];
    reporter.report("task-called-from-plain", span, { name: callee.name }, { related });
  };
  for (const site of calls) {
    check(site.target.kind === "handler" ? site.target.handler : delegateOf(site), site.node.name.span);
  }
  for (const { node, listeners } of emits) check(listeners.find(isTask), node.event.span);
}

function isTask({ annotations }: Handler): boolean {
  return annotations.has("task");
}
