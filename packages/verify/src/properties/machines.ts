/** All findings about a program's state machines. */
import type { Machine, Program } from "@soma/lang";
import type { Finding } from "../findings";
import { startOf, trailsFrom } from "../graph/search";
import { buildGraph } from "../graph/state-graph";
import { Guards, givenVariables } from "../guards/guards";
import { listed } from "../listed";
import { type Claim, claimsOf, describeClaim } from "./claims";
import { checkDeadlockFreedom, noteClosedGuards } from "./deadlock";
import { checkLiveness } from "./liveness";
import { findingOf, type Outcome } from "./outcome";
import { checkReachability } from "./reachability";
import type { Scope } from "./scope";
import { checkClaim } from "./temporal";

/** Each check runs when its finding is asked for, so that a caller can stop between them. */
export function* machineFindings(program: Program, scope: Scope): Iterable<Finding> {
  const claims = claimsOf(program.manifest.verify);
  // A claim with an unknown name has its error, and gets no verdict.
  const meaningful = new Set(claims.filter(({ names }) => names.every(({ text }) => scope.machineWith(text))));
  const given = givenVariables(program);
  for (const machine of program.machines) {
    const own = claims.filter((claim) => scope.applies(claim, machine));
    const graph = buildGraph(machine);
    const reachable = trailsFrom(graph, startOf(graph));
    const guards = new Guards(program, given.get(machine));
    yield findingOf(machine, "reachability", checkReachability(graph, reachable, own));
    yield findingOf(machine, "deadlock_freedom", checkDeadlockFreedom(graph, reachable, guards));
    yield findingOf(machine, "liveness", checkLiveness(graph, reachable));
    for (const claim of own.filter((claim) => meaningful.has(claim))) {
      yield claimFinding(machine, claim, withinOneMachine(checkClaim(graph, reachable, claim), claim, scope));
    }
    for (const note of noteClosedGuards(graph, guards)) yield findingOf(machine, "guard", note);
  }
  for (const claim of meaningful) yield* noteIfElsewhere(claim, program, scope);
}

function claimFinding(machine: Machine, { kind, subject }: Claim, outcome: Outcome): Finding {
  return findingOf(machine, kind === "requires" || kind === "requires_all" ? "precedence" : kind, outcome, subject);
}

/** "After X never Y" holds on any machine without Y, which says nothing of the machine that has Y. */
function withinOneMachine(outcome: Outcome, claim: Claim, scope: Scope): Outcome {
  if (claim.kind !== "after_never" || outcome.verdict !== "proven") return outcome;
  const foreign = [...claim.states].filter((state) => !scope.machineWith(claim.subject, state));
  if (foreign.length === 0) return outcome;
  const message =
    `no machine has both \`${claim.subject}\` and ${listed(foreign, "or")}, and each machine is verified alone; ` +
    "name states of one machine, or enforce the order with a `require`";
  return { verdict: "unproven", message };
}

function noteIfElsewhere(claim: Claim, program: Program, scope: Scope): Finding[] {
  const machine = scope.findMachine((machine) => scope.applies(claim, machine));
  if (!machine || program.machines.includes(machine)) return [];
  const message = `not checked here, since this cell belongs to another program: ${describeClaim(claim)}`;
  return [claimFinding(machine, claim, { verdict: "note", message })];
}
