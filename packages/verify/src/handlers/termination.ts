/** Every handler and timer ends: its loops do, it is on no call cycle but a countdown, and so does all that it runs. */
import type { Body, Span } from "@soma/lang";
import { oneLineTextOf, outermostBody, withLambdas } from "@soma/lang/internal";
import { type Code, SOME_LAMBDA } from "../code/call-graph";
import type { Routine } from "../code/entry-points";
import type { Finding } from "../findings";
import type { ProgramWorld } from "../flow/world";
import { listed } from "../listed";
import { findingIn, routineAround } from "./finding";
import type { Survey } from "./survey";

interface Obstacle {
  /** The loop or the cycle, as a phrase. */
  readonly name: string;
  readonly advice: string;
  readonly span: Span | undefined;
}

const CYCLE_ADVICE = "only a handler that calls itself by name can be shown to stop; use that, or a loop";

export function terminationFindings(world: ProgramWorld, survey: Survey): Finding[] {
  const { graph, routines } = world;
  const own = new Map<Code, readonly Obstacle[]>();
  const reached = new Map<Code, Obstacle | undefined>();
  for (const members of graph.components) {
    const bodies = members.filter((code) => code !== SOME_LAMBDA);
    const cycle =
      members.length > 1 ? [cycleThrough(bodies, world)] : bodies.flatMap((body) => recursionIn(body, world, survey));
    for (const body of bodies) own.set(body, [...cycle, ...loopsIn(body, world, survey)]);
    const inside = bodies.map((body) => own.get(body)?.[0]).find(Boolean);
    const first =
      inside ?? members.flatMap((code) => graph.calleesOf(code).map((callee) => reached.get(callee))).find(Boolean);
    for (const code of members) reached.set(code, first);
  }
  return routines.flatMap((routine) => {
    const obstacles = new Set(withLambdas(routine.body).flatMap((body) => own.get(body) ?? []));
    if (obstacles.size === 0) return [inherited(routine, reached.get(routine.body))];
    return [...obstacles].map(({ name, advice, span }) =>
      findingIn(routine, "termination", "unproven", `${name} may never end: ${advice}`, span),
    );
  });
}

function inherited(routine: Routine, obstacle: Obstacle | undefined): Finding {
  if (!obstacle) return findingIn(routine, "termination", "proven", `\`${routine.name}\` always ends`);
  const message = `\`${routine.name}\` may run ${obstacle.name}, which may never end: ${obstacle.advice}`;
  return findingIn(routine, "termination", "unproven", message);
}

function loopsIn(body: Body, world: ProgramWorld, { endlessLoops }: Survey): Obstacle[] {
  return [...(endlessLoops.get(body) ?? [])].map(([{ condition }, reason]) => ({
    name: `the loop \`while ${oneLineTextOf(condition.span)}\` in \`${nameOf(body, world)}\``,
    advice: `${reason}; count with an Int toward a fixed bound, or write \`while [loop_bound(N)] …\``,
    span: condition.span,
  }));
}

function recursionIn(body: Body, world: ProgramWorld, { endlessRecursion }: Survey): Obstacle[] {
  const name = `the recursion of \`${nameOf(body, world)}\``;
  const indirect = body.calls.find(({ dispatches }) => dispatches.some((handler) => handler.body === body));
  if (indirect)
    return [{ name: `${name} through \`${indirect.node.name.text}\``, advice: CYCLE_ADVICE, span: indirect.node.span }];
  const endless = endlessRecursion.get(body);
  return endless ? [{ name, advice: endless.reason, span: endless.site.node.span }] : [];
}

function cycleThrough(bodies: readonly Body[], world: ProgramWorld): Obstacle {
  const names = [...new Set(bodies.map((body) => `${body.cell.name}.${nameOf(body, world)}`))].sort();
  const byLambda = bodies.some(({ kind }) => kind === "lambda") ? "a lambda in " : "";
  return { name: `the call cycle through ${byLambda}${listed(names, "and")}`, advice: CYCLE_ADVICE, span: undefined };
}

function nameOf(body: Body, world: ProgramWorld): string {
  return routineAround(body, world)?.name ?? outermostBody(body).kind;
}
