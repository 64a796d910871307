/**
 * What holds of a slot at any moment. Each stored value once passed the slot's invariants, and so did its size at
 * each change. Whatever else an invariant read then, be it the old entry, another slot or the clock, is taken to
 * have been anything: so `value > (versions.get(key) ?? 0)`, which is no fact about storage, gives none.
 */
import type { Invariant, Slot } from "@soma/lang";
import { isReplicated } from "@soma/lang/internal";
import { ANYTHING, type Estimate, estimate, join, LIST, mayBe, meet, NOTHING, ofType } from "../intervals/estimate";
import { NATURALS, point } from "../intervals/interval";
import { assume } from "./assume";
import { evaluateCheck } from "./conditions";
import { Knowledge } from "./knowledge";
import { newRun, type SlotBounds, type World } from "./run";

const ANY_SIZE = estimate({ ints: NATURALS });
const EMPTY = estimate({ ints: point(0n) });

export function storedBounds(slot: Slot, world: World): SlotBounds {
  const { program } = world;
  const byTypes = ({ valueType }: Slot): SlotBounds => ({ values: ofType(valueType?.name, program), size: ANY_SIZE });
  const nothingAssumed: World = {
    program,
    routineOf: () => undefined,
    invariantsOf: () => [],
    boundsOf: byTypes,
    changedBy: (_, stores) => stores,
    mayEndStep: () => false,
  };
  let { values, size } = byTypes(slot);
  for (const invariant of isReplicated(slot) ? [] : world.invariantsOf(slot)) {
    values = admittedBy(invariant, slot, values, nothingAssumed).values;
    // A deletion is checked too, with `()` or the departing entry for the value.
    if (invariant.uses.has("size")) size = meet(size, admittedBy(invariant, slot, ANYTHING, nothingAssumed).size);
  }
  return { values, size: join(size, EMPTY) };
}

function admittedBy({ condition, cell }: Invariant, slot: Slot, values: Estimate, world: World): SlotBounds {
  const known = new Knowledge();
  const [key, value, size] = [known.terms.unknown(), known.terms.unknown(values), known.terms.unknown(ANY_SIZE)];
  const proposal = { slot, machine: cell.machine, key, value, size };
  const outcome = evaluateCheck(condition, newRun(world, { known, proposal }));
  // A mask passes too, and says nothing that an estimate can hold.
  if (!outcome || mayBe(known.estimateOf(outcome), LIST)) return { values, size: ANY_SIZE };
  assume(outcome, true, known);
  if (!known.isReachable) return { values: NOTHING, size: NOTHING };
  return { values: known.estimateOf(value), size: known.estimateOf(size) };
}
