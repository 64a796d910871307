/** Each machine is verified alone, so a handler that moves one while it changes another's cell is pointed out. */

import type { Routine } from "../code/entry-points";
import { append } from "../collections";
import type { Finding } from "../findings";
import type { ProgramWorld } from "../flow/world";
import { listed } from "../properties/outcome";
import { findingIn } from "./finding";

export function crossCellNotes(world: ProgramWorld): Finding[] {
  const { machines } = world.program;
  if (machines.length < 2) return [];
  const actsOn = new Map<Routine, string[]>();
  for (const machine of machines) {
    const { cell } = machine;
    const changers = new Set([machine, ...cell.slots.values()].flatMap((store) => [...world.changersOf(store)]));
    for (const code of changers) {
      const routine = typeof code === "string" ? undefined : world.routineOf(code);
      const own = routine?.body.cell.machine;
      if (routine && own && own !== machine && world.changersOf(own).has(code)) append(actsOn, routine, cell.name);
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
