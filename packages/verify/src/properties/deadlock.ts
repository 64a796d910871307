/** No reachable state is stuck: each is final, or has an exit that a run could take. */
import { oneLineTextOf } from "@soma/lang/internal";
import type { Trail } from "../graph/search";
import { hasExit, type State, type StateGraph, type Step } from "../graph/state-graph";
import type { Guards, Outlook } from "../guards/guards";
import { failedAlong, type Outcome, proven } from "./outcome";

export function checkDeadlockFreedom(graph: StateGraph, reachable: readonly Trail[], guards: Guards): Outcome {
  const wildcards = leadingWildcards(graph, guards);
  let doubtful: State | undefined;
  for (const trail of reachable) {
    if (trail.state.final) continue;
    const outlook = bestExit(trail.state, wildcards, guards);
    if (outlook === "closed") return { ...failedAlong(trail, whyStuck(graph, trail.state)), span: trail.state.span };
    if (outlook === "unknown") doubtful ??= trail.state;
  }
  if (!doubtful) return proven("every reachable state is final or has an exit");
  return {
    verdict: "unproven",
    message:
      `every exit of \`${doubtful.name}\` has a guard, and none is known to be able to hold; ` +
      "add an exit without a guard, or compute the condition in the handler and guard on that variable",
    span: (doubtful.exits[0]?.edge.syntax.guard ?? doubtful).span,
  };
}

/** The graph keeps such an edge, so that the other verdicts may rest on it: the reader should know. */
export function noteClosedGuards({ machine }: StateGraph, guards: Guards): Outcome[] {
  return machine.edges.flatMap((edge): Outcome[] => {
    const { guard } = edge.syntax;
    if (!guard || guards.outlook(edge, edge.from) !== "closed") return [];
    const message =
      `the guard \`${oneLineTextOf(guard.span)}\` can never hold, so no run takes \`${edge.from ?? "*"} -> ${edge.to}\`; ` +
      "only the check for deadlocks takes that into account";
    return [{ verdict: "note", message, span: guard.span }];
  });
}

function whyStuck(graph: StateGraph, state: State): string {
  return hasExit(graph, state)
    ? `\`${state.name}\` is stuck, since each exit has a guard that can never hold; correct a guard, or add an exit`
    : `\`${state.name}\` is not final and has no exit; add an edge from it, or list it after \`final:\``;
}

/** The first wildcard into each state, if it may open, most promising first. */
function leadingWildcards({ wildcards }: StateGraph, guards: Guards): Step[] {
  const leading = wildcards.filter((wildcard) => wildcard.to.wildcardsIn[0] === wildcard);
  const withOutlook = (outlook: Outlook): Step[] =>
    leading.filter(({ edge }) => !guards.dependsOnSource(edge) && guards.outlook(edge, undefined) === outlook);
  const depending = leading.filter(({ edge }) => guards.dependsOnSource(edge));
  return [...withOutlook("open"), ...depending, ...withOutlook("unknown")];
}

/** A run tries only the first edge between two states, so a later one does not make up for a closed guard. */
function bestExit(state: State, wildcards: readonly Step[], guards: Guards): Outlook {
  const particular = particularExits(state);
  let best: Outlook = "closed";
  for (const step of particular.values()) {
    const outlook = step ? guards.outlook(step.edge, state.name) : "closed";
    if (outlook === "open") return outlook;
    if (outlook === "unknown") best = outlook;
  }
  for (const { to, edge } of wildcards) {
    if (particular.has(to)) continue;
    const outlook = guards.outlook(edge, state.name);
    if (outlook === "open" || !guards.dependsOnSource(edge)) return outlook;
    if (outlook === "unknown") best = outlook;
  }
  return best;
}

/** The edge that a run tries, if any, for each target where that need not be the target's first wildcard. */
function particularExits(state: State): Map<State, Step | undefined> {
  const exits = new Map<State, Step | undefined>();
  const consider = (to: State, named: Step | undefined): void => {
    if (exits.has(to)) return;
    const wildcard = to.wildcardsIn.find(({ skips }) => !skips.has(state));
    exits.set(to, named && (!wildcard || named.order < wildcard.order) ? named : wildcard);
  };
  for (const exit of state.exits) consider(exit.to, exit);
  for (const { to } of state.skippedBy) consider(to, undefined);
  return exits;
}
