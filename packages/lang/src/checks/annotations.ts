/** The annotations of handlers. */

import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { allHandlers } from "./check";

const ANNOTATIONS: ReadonlySet<string> = new Set(["task", "native", "deterministic", "record"]);

export function checkAnnotations(program: ResolvedProgram, reporter: Reporter): void {
  for (const { syntax } of allHandlers(program)) checkWritten(syntax.annotations, reporter);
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
