/** The cost of whole bodies: callees before their callers, without recursion, since call chains can be very long. */
import type { Body } from "../model/body";
import { type Amount, dearer, NOTHING, type Obstacle, plus, times } from "./amount";
import { costOf, type Meter } from "./meter";
import { dearestPath } from "./paths";

export function bodyCost(root: Body, meter: Meter): Amount {
  const opened = new Set<Body>();
  const stack = [root];
  for (let body = stack.at(-1); body; body = stack.at(-1)) {
    if (meter.bodies.has(body)) {
      stack.pop();
    } else if (opened.has(body)) {
      measure(body, meter);
    } else {
      // A cycle is opened and measured as one, after everything that any of its members calls.
      const members = membersWith(body, meter);
      for (const member of members) opened.add(member);
      for (const callee of members.flatMap((member) => calleesOf(member, meter))) {
        if (!opened.has(callee)) stack.push(callee);
      }
    }
  }
  return costOf(root, meter);
}

function measure(body: Body, meter: Meter): void {
  const members = membersWith(body, meter);
  const once = members.map((member) => costOfOneRun(member, meter)).reduce(dearer, NOTHING);
  const isRecursive = meter.program.effects.get(body)?.cycle.length;
  const cost = isRecursive ? times(once, recursionThrough(body)) : once;
  for (const member of members) meter.bodies.set(member, cost);
}

/** A guard can have no cost but a wait of unknown length, so it is enough to count each one once. */
function costOfOneRun(body: Body, meter: Meter): Amount {
  const guards = calleesOf(body, meter).filter(({ kind }) => kind === "guard");
  return guards.map((guard) => costOf(guard, meter)).reduce(plus, dearestPath(body.block, meter));
}

function membersWith(body: Body, { program }: Meter): readonly Body[] {
  const cycle = program.effects.get(body)?.cycle;
  return cycle?.length ? cycle : [body];
}

function calleesOf(body: Body, { program }: Meter): readonly Body[] {
  return program.effects.get(body)?.callees ?? [];
}

function recursionThrough({ block }: Body): Obstacle {
  return {
    reason: "costly code is recursive, so it runs an unknown number of times",
    remedy: "Use a `while [loop_bound(N)]` loop in its place",
    span: block.span,
  };
}
