/**
 * Guards, invariants and rules only read and compute. The engine runs them in the middle of a change,
 * and relies on this: by no route do they write, move a machine, reach a handler or suspend.
 */

import type { Builtin } from "../builtins/builtin";
import { MACHINE_READS } from "../builtins/rules";
import type { Reporter } from "../diagnostics/reporter";
import { type Body, type CallSite, isSlotWrite, staticTargetOf, withLambdas } from "../model/body";
import type { ResolvedProgram } from "../model/program";
import type { Offence } from "./check";

type Condition = "guard" | "invariant" | "rule";

export function checkPurity(program: ResolvedProgram, reporter: Reporter): void {
  const guardsGivenLambdas: Body[] = [];
  for (const body of program.bodies) {
    const { kind } = body;
    if (kind !== "guard" && kind !== "invariant" && kind !== "rule") continue;
    const offences = withLambdas(body).flatMap((part) => offencesOf(part, kind));
    for (const { action, span } of offences) reporter.report(`${kind}-impure`, span, { action });
    // Only a guard can be handed a function: an invariant sees nothing but values that can be stored.
    const mayBeGivenLambda = kind === "guard" && body.inputs.length > 0 && offences.length === 0;
    if (mayBeGivenLambda && program.effects.get(body)?.callsUnknownLambda) guardsGivenLambdas.push(body);
  }
  if (guardsGivenLambdas.length > 0) checkGivenLambdas(guardsGivenLambdas, program, reporter);
}

/** Any lambda of the program could be the one that such a guard is given, so all of them must be harmless. */
function checkGivenLambdas(guards: readonly Body[], program: ResolvedProgram, reporter: Reporter): void {
  const [offence] = [...program.lambdas.values()].flatMap((lambda) => offencesOf(lambda, "guard"));
  if (!offence) return;
  const related = [{ message: "a lambda does so here", span: offence.span }];
  for (const { block } of guards) {
    reporter.report("guard-calls-given-lambda", block.span, { action: offence.action }, { related });
  }
}

function offencesOf(body: Body, condition: Condition): Offence[] {
  const offences: Offence[] = [];
  for (const site of body.calls) {
    const action = forbiddenCall(site, condition);
    if (action) offences.push({ action, span: site.node.name.span });
  }
  for (const { node, slot } of body.slotAccesses.filter(isSlotWrite)) {
    offences.push({ action: `write to the slot \`${slot.name}\``, span: node.span });
  }
  for (const { node } of body.emits) offences.push({ action: `emit \`${node.event.text}\``, span: node.event.span });
  return offences;
}

function forbiddenCall(site: CallSite, condition: Condition): string | undefined {
  const target = staticTargetOf(site.target);
  if (target?.kind === "handler") return `call the handler \`${target.handler.name}\``;
  if (target?.kind !== "builtin") return undefined;
  const reason = objectionTo(target.builtin, condition);
  return reason && `call \`${target.builtin.name}\`, which ${reason}`;
}

function objectionTo(builtin: Builtin, condition: Condition): string | undefined {
  const { effects } = builtin;
  if (effects.includes("model")) return "waits for an answer";
  if (effects.includes("transition")) return "moves an instance";
  if (effects.includes("dispatch")) return "runs handlers";
  if (effects.includes("writes-state")) return "changes the program's state";
  if (effects.includes("pushes")) return "sends an event";
  if (effects.includes("waits")) return "waits";
  if (condition !== "guard" && effects.includes("outside")) return "does I/O";
  return condition === "rule" ? objectionInRule(builtin) : undefined;
}

/** A rule's answer may depend on nothing but slots and machines. */
function objectionInRule({ name, effects }: Builtin): string | undefined {
  if (effects.includes("clock")) return "reads the clock";
  if (effects.includes("random")) return "gives another answer each time";
  return effects.includes("reads-state") && !MACHINE_READS.has(name) ? "reads more than a slot or a state" : undefined;
}
