/** Calls of `transition` whose literal states the machine could never accept. */
import type { Reporter } from "../diagnostics/reporter";
import type { CallSite, TransitionSite } from "../model/body";
import { machineFor, type ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { isExpectedToFail } from "./check";
import { EdgeFinder } from "./edge-finder";
import { checkStateName } from "./machines";

export function checkTransitions(program: ResolvedProgram, reporter: Reporter): void {
  const edges = new EdgeFinder();
  for (const site of program.calls.values()) {
    if (isExpectedToFail(site)) continue;
    if (site.transition) checkStates(site, site.transition, edges, program, reporter);
    else checkMachineExists(site, program, reporter);
  }
}

function checkStates(
  { arguments: passed, node }: CallSite,
  { machine, from, to }: TransitionSite,
  edges: EdgeFinder,
  program: ResolvedProgram,
  reporter: Reporter,
): void {
  const isState = (text: string | undefined, argument: syntax.Node | undefined): text is string =>
    text !== undefined && checkStateName({ text, span: (argument ?? node).span }, machine, program, reporter);
  const [source, target] = [passed[1], passed.at(-1)];
  const leavesState = isState(from, source);
  if (!isState(to, target) || !leavesState || edges.find(machine, from, to)) return;
  const span = { ...(source ?? node).span, end: (target ?? node).span.end };
  const related = [{ message: "the machine is declared here", span: machine.syntax.name.span }];
  reporter.report("transition-edge-missing", span, { machine: machine.name, from, to }, { related });
}

function checkMachineExists({ target, body, node }: CallSite, program: ResolvedProgram, reporter: Reporter): void {
  if (target.kind !== "builtin") return;
  const { name } = target.builtin;
  if ((name !== "transition" && name !== "get_status") || machineFor(body.cell, program)) return;
  reporter.report("transition-without-machine", node.name.span, { name, count: program.machines.length || "none" });
}
