/** Judges a call of `transition` against the guards that it may meet, and the invariants that read `status`. */

import type { Body, Edge, Invariant, Local } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Transition } from "../code/builtin-calls";
import type { Routine } from "../code/entry-points";
import { assumeWithin } from "../flow/assume";
import { judge } from "../flow/conditions";
import type { Run } from "../flow/run";
import { entryOf, keyText, sizeOf, statusOf } from "../flow/stores";
import type { Term } from "../flow/terms";
import { edgeText } from "../handlers/entrances";
import { findingIn } from "../handlers/finding";
import { ANY_TEXT, estimate } from "../intervals/estimate";
import { atom, isRepeatable, NOT_FOLLOWED, rewritten, STALE, snippetOf, whatIsKnown } from "./advice";
import { type Assessment, judged } from "./assessment";
import { conjunctsOf } from "./conjuncts";
import type { GuardObligation, Obligation, StatusObligation } from "./obligation";
import { beyondProof } from "./writes";

/** A transition as a run reaches it. */
export interface Move {
  readonly args: readonly Term[];
  readonly run: Run;
}

/** `move` is absent if no run reaches the place. */
export function transitionObligations(
  site: Transition,
  edges: readonly Edge[],
  routine: Routine,
  move?: Move,
): Obligation[] {
  return [
    ...edges.flatMap((edge) => guardObligation(site, edge, routine, move) ?? []),
    ...invariantsOverStatus(site).flatMap((invariant) => statusObligations(site, invariant, routine, move)),
  ];
}

/** Whether a guard or an invariant may refuse it. */
export function isChecked(site: Transition, edges: readonly Edge[]): boolean {
  return edges.some(({ guard }) => guard) || invariantsOverStatus(site).length > 0;
}

function invariantsOverStatus({ transition }: Transition): Invariant[] {
  return transition.machine.cell.invariants.filter(({ uses }) => uses.has("status"));
}

function guardObligation(
  site: Transition,
  edge: Edge,
  routine: Routine,
  move: Move | undefined,
): GuardObligation | undefined {
  const { guard: condition } = edge.syntax;
  const { guard } = edge;
  if (!guard || !condition) return undefined;
  const doubt = move?.run.known.suppose(() => doubtAbout(condition, site, edge, enterGuard(guard, site, edge, move)));
  const subject = `the guard \`${oneLineTextOf(condition.span)}\` of \`${edgeText(edge)}\``;
  const claim = `${subject} holds whenever \`${routine.name}\` takes that edge`;
  const message = doubt ? `${subject} is runtime-checked in \`${routine.name}\`: ${doubt}` : claim;
  const finding = findingIn(routine, "guard", doubt ? "unproven" : "proven", message, site.node.span);
  return { kind: "guard", site, edge, finding, open: doubt !== undefined, claim };
}

/** Gives the guard's names the caller's values, and goes on as the runs do that take this edge. */
function enterGuard(guard: Body, { transition }: Transition, edge: Edge, { args, run }: Move): Run {
  const { known } = run;
  const id = args[0] as Term;
  const from = statusOf(transition.machine, id, run);
  if (edge.from !== undefined) assumeWithin(from, estimate({ texts: [edge.from] }), known);
  const supplied = new Map([
    ["_id", keyText(id, run)],
    ["_from", from],
    ["_to", known.terms.text(edge.to)],
  ]);
  const absent = new Set<Local>();
  for (const input of guard.inputs) {
    const variable = transition.guardInputs.get(input.name);
    const term = supplied.get(input.name) ?? (variable && known.get(variable));
    if (term) known.set(input, term);
    else if (!variable) absent.add(input);
  }
  return { ...run, absent };
}

function doubtAbout(condition: syntax.Expression, site: Transition, edge: Edge, run: Run): string | undefined {
  const { known, world } = run;
  const judgement = known.isReachable ? judge(condition, run) : "holds";
  if (judgement === "holds") return undefined;
  if (judgement === "stale") return `what it reads ${STALE}`;
  if (judgement === "fails") return "it is never true there, so the transition always raises";
  const facts = (edge.guard?.inputs ?? []).flatMap((input) => {
    const term = site.transition.guardInputs.has(input.name) ? known.get(input) : undefined;
    return term ? whatIsKnown(`\`${input.name}\``, known.estimateOf(term)) : [];
  });
  const id = snippetOf(site.arguments[0] as syntax.Expression);
  const supplied = new Map([
    ["_id", id],
    ["_from", atom(`get_status(${id.text})`)],
    ["_to", atom(`"${edge.to}"`)],
  ]);
  const restated = rewritten(condition, (node) => (node.kind === "name" ? supplied.get(node.text) : undefined));
  const remedy = isRepeatable(condition, world.program) ? `\`require ${restated}\` would prove it` : NOT_FOLLOWED;
  return `${facts.join(", and ") || "what it reads is not known there"}; ${remedy}`;
}

function statusObligations(
  site: Transition,
  invariant: Invariant,
  routine: Routine,
  move: Move | undefined,
): StatusObligation[] {
  const { to } = site.transition;
  const place = {
    routine,
    span: site.node.span,
    action: to === undefined ? "the transition" : `the transition to \`${to}\``,
  };
  return conjunctsOf(invariant.condition).map((conjunct) => {
    const assessment: Assessment = move ? assessStatus(site, invariant, conjunct, move) : { kind: "unreached" };
    return { kind: "status", site, invariant, conjunct, ...judged(assessment, invariant, conjunct, place) };
  });
}

/** The invariant is checked once for each slot that it guards, with that slot's entry under the instance's id. */
function assessStatus(
  { transition: { machine, to } }: Transition,
  invariant: Invariant,
  conjunct: syntax.Expression,
  { args, run }: Move,
): Assessment {
  const { terms } = run.known;
  const key = keyText(args[0] as Term, run);
  const nextStatus = to === undefined ? terms.unknown(ANY_TEXT) : terms.text(to);
  const judgements = (invariant.guards.length > 0 ? invariant.guards : [undefined]).map((slot) => {
    const [value, size] = slot ? [entryOf(slot, key, run), sizeOf(slot, run)] : [terms.unit(), terms.int(0n)];
    return judge(conjunct, run, { slot, machine, key, value, size, nextStatus });
  });
  if (judgements.includes("fails")) return { kind: "fails", isCaught: run.isCaught };
  const holds = judgements.every((judgement) => judgement === "holds");
  const reason = "the entries under the instance's id are not known to allow it; `require` that of them first";
  return beyondProof(invariant) ?? (holds ? { kind: "holds" } : { kind: "unknown", reason });
}
