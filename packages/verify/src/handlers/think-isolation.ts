/** Whatever a model replies, it cannot choose a state: each target that the cell's code can reach is literal. */

import type { Body, Machine } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type { Transition } from "../code/builtin-calls";
import { builtinNameOf, type Code } from "../code/call-graph";
import { type Routine, routinesOf } from "../code/entry-points";
import type { Finding } from "../findings";
import type { ProgramWorld } from "../flow/world";
import { findingIn, routineAround, transitionsIn } from "./finding";

export function thinkIsolationFindings(world: ProgramWorld): Finding[] {
  const { program, graph, routines } = world;
  const thinking = graph.reaching(program.bodies.filter(thinks));
  if (thinking.size === 0) return [];
  const computed = routines.flatMap(transitionsIn).filter(({ transition }) => transition.to === undefined);
  return program.machines.flatMap((machine) => {
    const own = routinesOf(machine.cell);
    const thinkers = own.filter(({ body }) => thinking.has(body));
    if (thinkers.length === 0 || machine.cell.kind === "test") return [];
    const reached = computed.length > 0 ? graph.reachedFrom(own.map(({ body }) => body)) : new Set<Code>();
    // A cell without a machine moves the program's only one, perhaps by a reply that was stored or returned.
    const exposed = computed.filter(({ body, transition }) => reached.has(body) || transition.machine === machine);
    if (exposed.length > 0) return exposed.map((site) => exposure(site, machine, world));
    return thinkers.map((routine) => {
      const message = `\`${routine.name}\` can reach a model, and no reply can choose a state: every target is literal`;
      return findingIn(routine, "think_isolation", "proven", message);
    });
  });
}

function thinks({ calls }: Body): boolean {
  return calls.map(builtinNameOf).some((name) => name === "think" || name === "think_json");
}

function exposure({ body, node, arguments: args }: Transition, { cell }: Machine, world: ProgramWorld): Finding {
  const routine = routineAround(body, world) as Routine;
  const { span } = args.at(-1) ?? node;
  const message =
    `\`${cell.name}\` can reach a model, and its reply could decide the target \`${oneLineTextOf(span)}\` in \`${routine.name}\`; ` +
    "`match` on the reply, and name a state in each `transition`";
  return { ...findingIn(routine, "think_isolation", "unproven", message, span), cell: cell.name };
}
