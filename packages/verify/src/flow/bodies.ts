/** Follows a whole body, for any arguments and any caller, until what its loops carry has settled. */
import { type Body, type Local, machineFor } from "@soma/lang";
import { type Estimate, join, ONLY_UNIT, ofType } from "../intervals/estimate";
import { type Carried, newRun, type Observer, type Run, type Store, type World } from "./run";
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
  observe: (run: Run) => Watcher,
): Watcher {
  const carried: Carried = { values: new Map(), hasGrown: false, isAbandoned: false };
  const stores = storesUsedBy(body, world);
  for (let pass = 1; ; pass++) {
    [carried.hasGrown, carried.isAbandoned] = [false, pass >= MAX_PASSES];
    const run = newRun(world, { carried, stores, isCaught: surroundings?.isCaught ?? false });
    const given = [...parametersOf(body, world), ...(surroundings?.captured ?? [])];
    for (const [local, value] of given) run.known.set(local, run.known.terms.unknown(value));
    beginStep(run);
    const observer = observe(run);
    executeBlock(body.block, { ...run, observer });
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
function storesUsedBy({ slotAccesses, cell }: Body, world: World): Store[] {
  const slots = [...new Set(slotAccesses.map(({ slot }) => slot))];
  const invariants = slots.flatMap((slot) => world.invariantsOf(slot));
  const tied = invariants.flatMap(({ namesSeveralSlots, guards }) => (namesSeveralSlots ? guards : []));
  const machine = machineFor(cell, world.program);
  return [...new Set([...slots, ...tied]), ...(machine ? [machine] : [])];
}
