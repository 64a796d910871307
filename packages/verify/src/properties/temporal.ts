/** Checks a property stated in `soma.toml` on one machine that it applies to. */
import { shortestEscape } from "../graph/escape";
import { shortestStepsTo, startOf, type Trail, trailsFrom } from "../graph/search";
import type { StateGraph } from "../graph/state-graph";
import { listed } from "../listed";
import { type Claim, describeClaim, rulesOut } from "./claims";
import { failedAlong, type Outcome, proven } from "./outcome";

export function checkClaim(graph: StateGraph, reachable: readonly Trail[], claim: Claim): Outcome {
  return findBreach(graph, reachable, claim) ?? proven(describeClaim(claim));
}

function findBreach(graph: StateGraph, reachable: readonly Trail[], claim: Claim): Outcome | undefined {
  if (claim.subject === undefined) {
    return claim.kind === "eventually" ? findEscape(graph, startOf(graph), claim) : findRuledOut(reachable, claim);
  }
  const arrival = reachable.find(({ state }) => state.name === claim.subject);
  if (!arrival) return vacuous(graph, claim, `\`${claim.subject}\` cannot be reached; add an edge to it`);
  switch (claim.kind) {
    case "after_never":
      return findForbiddenSequel(graph, arrival, claim);
    case "after_eventually":
      return findEscape(graph, arrival, claim);
    case "requires":
      return findBypass(graph, claim, [[...claim.states]]);
    case "requires_all":
      return findBypass(
        graph,
        claim,
        Array.from(claim.states, (state) => [state]),
      );
  }
}

function vacuous({ states }: StateGraph, claim: Claim, reason: string): Outcome {
  const message = `${describeClaim(claim)}, but the claim is vacuous: ${reason}`;
  return { verdict: "unproven", message, span: states.get(claim.subject ?? "")?.span };
}

function findRuledOut(reachable: readonly Trail[], claim: Claim): Outcome | undefined {
  const trail = reachable.find(({ state }) => rulesOut(claim, state.name));
  const rule = claim.kind === "never" ? "`never` forbids" : "`always` does not list";
  return trail && failedAlong(trail, `a path reaches \`${trail.state.name}\`, which ${rule}`);
}

function findEscape(graph: StateGraph, start: Trail, { subject, states }: Claim): Outcome | undefined {
  const found = shortestEscape(graph, start, ({ name }) => states.has(name));
  if (!found) return undefined;
  const path = subject === undefined ? "a path" : `a path from \`${subject}\``;
  const fate = found.loop ? "loops for ever" : `ends in \`${found.trail.state.name}\``;
  const aside =
    found.loop && isGuardedLoop(found.loop) ? "; the graph does not know that a guard may end the loop" : "";
  return failedAlong(found.trail, `${path} ${fate} without reaching ${listed([...states], "or")}${aside}`, found.loop);
}

function isGuardedLoop(closing: Trail): boolean {
  for (let step: Trail | undefined = closing; step; step = step.previous) {
    if (step !== closing && step.state === closing.state) break;
    if (step.edge?.guard) return true;
  }
  return false;
}

function findForbiddenSequel(graph: StateGraph, arrival: Trail, { states }: Claim): Outcome | undefined {
  const { state: subject } = arrival;
  // The one place where a stutter counts: `* -> t` lets a run enter `t` again from `t`.
  const stutter = subject.wildcardsIn.find(({ edge }) => !edge.except.has(subject.name));
  if (stutter && states.has(subject.name)) {
    const again = { state: subject, edge: stutter.edge, previous: arrival, length: arrival.length + 1 };
    const { name } = subject;
    return failedAlong(
      again,
      `\`* -> ${name}\` also leads from \`${name}\` to itself; add \`${name}\` to its \`except\``,
    );
  }
  const trail = shortestStepsTo(graph, arrival, ({ name }) => states.has(name));
  return (
    trail &&
    failedAlong(trail, `a path leads from \`${subject.name}\` to \`${trail.state.name}\`, which \`never\` forbids`)
  );
}

/** The shortest path to the subject that avoids all the states of one group. */
function findBypass(graph: StateGraph, claim: Claim, groups: readonly (readonly string[])[]): Outcome | undefined {
  let shortest: { trail: Trail; group: readonly string[] } | undefined;
  for (const group of groups) {
    const avoided = new Set(group);
    const trails = trailsFrom(graph, startOf(graph), ({ name }) => !avoided.has(name));
    const trail = trails.find(({ state }) => state.name === claim.subject);
    if (trail && (!shortest || trail.length < shortest.trail.length)) shortest = { trail, group };
  }
  if (shortest) {
    const { trail, group } = shortest;
    const without = `without passing through ${listed(group, "or")}, which \`${claim.kind}\` lists`;
    return failedAlong(trail, `a path reaches \`${claim.subject}\` ${without}`);
  }
  const circular = claim.states.has(claim.subject ?? "");
  return circular ? vacuous(graph, claim, `\`${claim.subject}\` is in its own list; remove it from there`) : undefined;
}
