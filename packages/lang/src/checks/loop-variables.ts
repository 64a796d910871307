/** Changes to a `for` variable that nothing sees, which were meant for the collection. */

import type { Reporter } from "../diagnostics/reporter";
import { type Body, type Local, originOf } from "../model/body";
import type { ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { type CodeNode, walk } from "../syntax/walk";
import { localOf } from "./check";

export function checkLoopVariables(program: ResolvedProgram, reporter: Reporter): void {
  for (const body of program.bodies) {
    if (!body.locals.some(({ origin }) => origin === "loop")) continue;
    for (const { target } of lostAssignments(body, program)) {
      reporter.report("loop-variable-assigned", target.span, { name: target.text });
    }
  }
}

/**
 * For each loop variable, the first assignment after which it is not used. Changing a copy is fine if the copy then
 * goes somewhere: whole if a part was changed, and in any way if it was replaced.
 */
function lostAssignments(body: Body, program: ResolvedProgram): Iterable<syntax.Assign> {
  const pending = new Map<Local, syntax.Assign>();
  const partlyRead = new Set<CodeNode>();
  // An inner `while` reads its condition again after the assignments below it.
  let repeatsUntil = -1;
  walk(body.block, (node) => {
    if (node.kind === "while") repeatsUntil = Math.max(repeatsUntil, node.span.end);
    if (pending.size > 0 && (node.kind === "field" || node.kind === "index")) partlyRead.add(node.receiver);
    if (node.kind !== "assign" && node.kind !== "name") return;
    const local = localOf(node.kind === "assign" ? node.target : node, program);
    const variable = local && originOf(local);
    if (variable?.origin !== "loop" || variable.body !== body) return;
    const assignment = pending.get(variable);
    if (node.kind === "assign") {
      const isRepeated = node.span.start < repeatsUntil && node.path.length === 0;
      if (!assignment && !isRepeated && local === variable) pending.set(variable, node);
    } else if (assignment && node.span.start >= assignment.span.end) {
      if (assignment.path.length === 0 || !partlyRead.has(node)) pending.delete(variable);
    }
  });
  return pending.values();
}
