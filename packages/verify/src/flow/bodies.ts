/** Follows a whole body, for any arguments and any caller, until what its loops carry has settled. */
import type { Body, Local } from "@soma/lang";
import { machineFor } from "@soma/lang/internal";
import type { Store } from "../code/changes";
import { type Estimate, join, ONLY_UNIT, ofType } from "../intervals/estimate";
import { Knowledge } from "./knowledge";
import { type Carried, newRun, type Observer, type Run, type World } from "./run";
import { executeBlock } from "./statements";
import { beginStep } from "./stores";

/** Most bodies settle in two or three. */
const MAX_PASSES = 8;

/** What is known where a lambda is made. It copies the variables that it uses, so that stays true of them. */
export interface Surroundings {
  readonly captured: ReadonlyMap<Local, Estimate>;
  readonly isCaught: boolean;
}

/** Gives the observer of the last pass: what the earlier ones saw rested on too little. */
export function followBody<Watcher extends Observer>(
  body: Body,
  surroundings: Surroundings | undefined,
  world: World,
  observe: (known: Knowledge) => Watcher,
): Watcher {
  const carried: Carried = { values: new Map(), hasGrown: false, isAbandoned: false };
  const stores = storesUsedBy(body, world);
  const given = [...parametersOf(body, world), ...(surroundings?.captured ?? [])];
  for (let pass = 1; ; pass++) {
    [carried.hasGrown, carried.isAbandoned] = [false, pass >= MAX_PASSES];
    const known = new Knowledge();
    for (const [local, value] of given) known.set(local, known.terms.unknown(value));
    const observer = observe(known);
    const run = newRun(world, { known, observer, carried, stores, isCaught: surroundings?.isCaught });
    beginStep(run);
    executeBlock(body.block, run);
    if (!carried.hasGrown) return observer;
  }
}

export function surroundingsOf({ inputs }: Body, { known, isCaught }: Run): Surroundings {
  const captured = new Map<Local, Estimate>();
  for (const input of inputs) {
    const term = input.captures && known.get(input.captures);
    if (term) captured.set(input, known.estimateOf(term));
  }
  return { captured, isCaught };
}

function parametersOf(body: Body, world: World): [Local, Estimate][] {
  const declared = world.routineOf(body)?.handler?.syntax.parameters;
  return body.parameters.map((local, index) => {
    const type = declared?.[index]?.type.name;
    const value = ofType(type, world.program);
    return [local, type === "Map" ? join(value, ONLY_UNIT) : value];
  });
}

/** Its own slots and machine, and the slots that invariants tie to them. */
function storesUsedBy({ slotAccesses, cell }: Body, world: World): Set<Store> {
  const slots = new Set(slotAccesses.map(({ slot }) => slot));
  const stores = new Set<Store>(slots);
  for (const slot of slots) {
    for (const { namesSeveralSlots, guards } of world.invariantsOf(slot))
      if (namesSeveralSlots) for (const tied of guards) stores.add(tied);
  }
  const machine = machineFor(cell, world.program);
  return machine ? stores.add(machine) : stores;
}
