/** What is known of slots and machines, how a write changes that, and when it is forgotten. */
import type { CallSite, EmitSite, Machine, Slot } from "@soma/lang";
import type { Store } from "../code/changes";
import {
  ANY_BOOL,
  ANY_TEXT,
  certainInts,
  type Estimate,
  estimate,
  isEmpty,
  isWithin,
  join,
  mayBe,
  meet,
  ONLY_TRUE,
  ONLY_UNIT,
  TRUE,
  UNIT,
} from "../intervals/estimate";
import type { Variable } from "./knowledge";
import { apply, type Run } from "./run";
import { ENTRY, type Term } from "./terms";

/** Stands for the step of a `[task]`: a term that is made anew at each boundary. */
const STEP: Variable = Object.freeze({});

/** Operators of terms: a store's content after a change at one key, and the text that a value has as a key. */
const CHANGED = "changed at";
const KEY_TEXT = "key text";

/** How many writes to other keys a fact about an entry outlives. */
const MAX_WRITES_PASSED = 16;

const ZERO_OR_ONE = estimate({ ints: { low: 0n, high: 1n } });

export function contentOf(store: Store, { known }: Run): Term {
  return known.get(store) ?? known.terms.unknown();
}

/** A slot's declaration is the variable for its size. */
export function sizeOf(slot: Slot, { known, world }: Run): Term {
  return known.get(slot.syntax) ?? known.terms.unknown(world.boundsOf(slot).size);
}

/** The value under a key, or `()`. */
export function entryOf(slot: Slot, key: Term, run: Run): Term {
  const bounds = join(run.world.boundsOf(slot).values, ONLY_UNIT);
  const operands = slot.shape === "map" ? keyed(slot, key, run) : [contentOf(slot, run), key];
  return run.known.terms.of(ENTRY, operands, bounds);
}

/** For a Map slot. One that may hold `()` can have a key under which `get` finds nothing. */
export function hasKey(slot: Slot, key: Term, run: Run): Term {
  const { terms } = run.known;
  if (mayBe(run.world.boundsOf(slot).values, UNIT)) return terms.of("has key", keyed(slot, key, run), ANY_BOOL);
  return apply("!=", [entryOf(slot, key, run), terms.unit()], run);
}

export function statusOf(machine: Machine, id: Term, run: Run): Term {
  return run.known.terms.of("status of", keyed(machine, id, run), ANY_TEXT);
}

export function keyText(key: Term, { known }: Run): Term {
  return isWithin(known.estimateOf(key), ANY_TEXT) ? key : known.terms.of(KEY_TEXT, [key], ANY_TEXT);
}

/** The size that a slot has after a `set`, or without a key, after a `push`. */
export function sizeAfterWrite(slot: Slot, key: Term | undefined, run: Run): Term {
  const { known } = run;
  const size = sizeOf(slot, run);
  if (key && slot.shape === "list") return size;
  const has = key && known.estimateOf(hasKey(slot, key, run));
  if (has && isWithin(has, ONLY_TRUE)) return size;
  return apply("+", [size, has && mayBe(has, TRUE) ? known.terms.unknown(ZERO_OR_ONE) : known.terms.int(1n)], run);
}

export function recordWrite(slot: Slot, key: Term | undefined, value: Estimate, run: Run): void {
  change(slot, key, sizeAfterWrite(slot, key, run), run);
  const stored = meet(value, run.world.boundsOf(slot).values);
  if (key && slot.shape === "map" && !isEmpty(stored)) run.known.learn(entryOf(slot, key, run), stored);
}

export function recordDeletion(slot: Slot, key: Term, run: Run): void {
  const { known } = run;
  const removed = isPresent(slot, key, run) ? known.terms.int(1n) : known.terms.unknown(ZERO_OR_ONE);
  change(slot, key, apply("-", [sizeOf(slot, run), removed], run), run);
  if (slot.shape === "map") known.learn(entryOf(slot, key, run), ONLY_UNIT);
}

export function recordTransition(machine: Machine, id: Term, to: string | undefined, run: Run): void {
  const { known } = run;
  if (!known.get(machine)) return;
  known.set(machine, changedAt(machine, id, run));
  if (to !== undefined) known.learn(statusOf(machine, id, run), estimate({ texts: [to] }));
}

export function forget(store: Store, { known, world }: Run): void {
  known.set(store, known.terms.unknown());
  if ("shape" in store) known.set(store.syntax, known.terms.unknown(world.boundsOf(store).size));
}

/** At a step boundary other invocations run, and may change anything. */
export function beginStep(run: Run): void {
  run.known.set(STEP, run.known.terms.unknown());
  for (const store of run.stores) forget(store, run);
}

export function forgetChangedBy(site: CallSite | EmitSite, run: Run): void {
  const { world, stores } = run;
  if (world.mayEndStep(site)) beginStep(run);
  else for (const store of world.changedBy(site, stores)) forget(store, run);
}

/** Whether it comes from an entry that was read before a step boundary, and may have been changed since. */
export function isStale({ firstRead }: Term, { known }: Run): boolean {
  return firstRead < (known.get(STEP)?.id ?? 0);
}

function isPresent(slot: Slot, key: Term, run: Run): boolean {
  const { known } = run;
  if (slot.shape === "map") return isWithin(known.estimateOf(hasKey(slot, key, run)), ONLY_TRUE);
  const [position, size] = [key, sizeOf(slot, run)].map((term) => certainInts(known.estimateOf(term)));
  return position !== undefined && size !== undefined && position.high < size.low && position.low >= -size.low;
}

/** The positions of a List alias and shift, so nothing about its entries outlives a change. */
function change(slot: Slot, key: Term | undefined, size: Term, run: Run): void {
  const { known, world } = run;
  const bounds = world.boundsOf(slot).size;
  const admitted = meet(known.estimateOf(size), bounds);
  if (size !== known.get(slot.syntax))
    known.set(slot.syntax, known.terms.unknown(isEmpty(admitted) ? bounds : admitted));
  known.set(slot, key && slot.shape === "map" ? changedAt(slot, key, run) : known.terms.unknown());
}

function changedAt(store: Store, key: Term, run: Run): Term {
  const { terms } = run.known;
  return terms.of(CHANGED, [contentOf(store, run), key, terms.unknown()]);
}

/** The oldest content known to have the same entry under the key, and the key. */
function keyed(store: Store, written: Term, run: Run): [Term, Term] {
  const key = (written.operator === KEY_TEXT && written.operands[0]) || written;
  let content = contentOf(store, run);
  for (let passed = 0; passed < MAX_WRITES_PASSED && content.operator === CHANGED; passed++) {
    const [before, changedKey] = content.operands as readonly [Term, Term, Term];
    if (!areDifferentKeys(key, changedKey)) break;
    content = before;
  }
  return [content, key];
}

/** A key is its text, so `1` may be `"1"`. Only different Strings are known to differ. */
function areDifferentKeys({ bounds: a }: Term, { bounds: b }: Term): boolean {
  return isWithin(a, ANY_TEXT) && isWithin(b, ANY_TEXT) && isEmpty(meet(a, b));
}
