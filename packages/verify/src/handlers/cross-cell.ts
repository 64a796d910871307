/** Each machine is verified alone, so a handler that moves one while it changes another's cell is pointed out. */

import type { Body, Cell } from "@soma/lang";
import { SOME_LAMBDA } from "../code/call-graph";
import { changedDirectlyBy } from "../code/changes";
import type { Routine } from "../code/entry-points";
import { append } from "../collections";
import type { Finding } from "../findings";
import type { ProgramWorld } from "../flow/world";
import { listed } from "../listed";
import { findingIn } from "./finding";

export function crossCellNotes(world: ProgramWorld): Finding[] {
  const { program, graph, changes } = world;
  if (program.machines.length < 2) return [];
  const changers = new Map<Cell, Body[]>();
  for (const body of program.bodies) for (const { cell } of changedDirectlyBy(body)) append(changers, cell, body);
  const actsOn = new Map<Routine, string[]>();
  for (const { cell } of program.machines) {
    for (const code of graph.reaching(changers.get(cell) ?? [])) {
      if (code === SOME_LAMBDA || code.cell === cell) continue;
      const [routine, own] = [world.routineOf(code), code.cell.machine];
      if (routine && own && changes.mayChange(code, own)) append(actsOn, routine, cell.name);
    }
  }
  return world.routines.flatMap((routine) => {
    const others = actsOn.get(routine);
    if (!others) return [];
    const message =
      `cross-cell: \`${routine.name}\` moves the machine of \`${routine.body.cell.name}\` and acts on ${listed(others, "and")}; ` +
      "each machine is verified alone, so keep them in step with a `require` that asks the other cell, or a `prove` rule";
    return [findingIn(routine, "cross_cell", "note", message)];
  });
}
