/** Follows the reads and writes of slots. */
import type { Slot, SlotAccess, WriteFact } from "@soma/lang";
import { ANY_BOOL, ANY_LIST, ANY_MAP, ANY_TEXT, type Estimate, meet, ofType } from "../intervals/estimate";
import { asFloats } from "../intervals/operations";
import { evaluateAll, lengthOf } from "./expressions";
import { apply, type Run, unmodelled } from "./run";
import { contentOf, entryOf, hasKey, keyText, recordDeletion, recordWrite, sizeOf, statusOf } from "./stores";
import type { Term } from "./terms";

/** The operator of a term that lists a whole slot. Its second operand is its length. */
export const LISTING = "listing of";

export function evaluateAccess(access: SlotAccess, run: Run): Term {
  const { slot, operation } = access;
  const { known, proposal } = run;
  const { terms } = known;
  const [first = terms.unit(), second = terms.unit()] = evaluateAll(access.arguments, run);
  if (!known.isReachable) return terms.unit();
  const listing = (bounds: Estimate): Term =>
    terms.of(LISTING, [contentOf(slot, run), sizeOf(slot, run), terms.text(operation)], bounds);
  const written = proposal?.slot === slot ? proposal : undefined;
  switch (operation) {
    case "set":
      return write(access, first, second, run);
    case "push":
      return write(access, undefined, first, run);
    case "delete":
      run.observer?.write(access, first, undefined, run);
      recordDeletion(slot, first, run);
      return terms.unknown(ANY_BOOL);
    case "get":
      return entryOf(slot, first, run);
    case "index":
      return indexOf(slot, first, run);
    case "first":
    case "last":
      return entryOf(slot, terms.int(operation === "first" ? 0n : -1n), run);
    case "has":
      return slot.shape === "map"
        ? hasKey(slot, first, run)
        : terms.of("holds", [contentOf(slot, run), first], ANY_BOOL);
    case "size":
      return sizeOf(slot, run);
    case "content":
      return listing(slot.shape === "map" ? ANY_MAP : ANY_LIST);
    case "keys":
      return slot.shape === "map" ? listing(ANY_LIST) : terms.unknown(ANY_LIST);
    case "values":
    case "entries":
      return listing(ANY_LIST);
    case "backend":
      return terms.unknown(ANY_TEXT);
    case "candidate":
      return written?.value ?? (proposal ? entryOf(slot, proposal.key, run) : unmodelled(run));
    case "size-after":
      return written?.size ?? (proposal ? sizeOf(slot, run) : unmodelled(run));
    case "candidate-length":
      return written ? lengthOf(written.value, run) : proposal ? sizeOf(slot, run) : unmodelled(run);
    case "assign":
      throw new Error("an assignment is a statement");
  }
}

/** `slot[key]`, which on a List raises where `get` gives `()`. */
export function indexOf(slot: Slot, key: Term, run: Run): Term {
  if (slot.shape === "map") return entryOf(slot, key, run);
  return apply("element of", [entryOf(slot, key, run)], run, run.world.boundsOf(slot).values);
}

/** A `set`, or without a key, a `push`. */
export function write(access: SlotAccess, key: Term | undefined, value: Term, run: Run): Term {
  const { slot } = access;
  run.observer?.write(access, key ?? sizeOf(slot, run), value, run);
  recordWrite(slot, key, storedForm(slot, run.known.estimateOf(value), run), run);
  return run.known.terms.unit();
}

/** What a slot's type makes of the values that it does not refuse. */
export function storedForm({ valueType }: Slot, value: Estimate, { world }: Run): Estimate {
  const type = ofType(valueType?.name, world.program);
  if (valueType?.name === "Float") return asFloats(value);
  // A String that names a variant becomes that variant.
  return value.texts && !type.texts && type.variants ? type : meet(value, type);
}

/** Whether storing may change the value: an Int becomes a Float, also deep inside it, and a String a variant. */
export function mayBeConverted({ valueType }: Slot, value: Estimate, { world }: Run): boolean {
  if (!valueType) return false;
  if (valueType.name === "Float") return value.ints !== undefined;
  return valueType.arguments.length > 0 || (value.texts !== undefined && world.program.types.has(valueType.name));
}

export function evaluateWriteFact(fact: WriteFact, run: Run): Term {
  const { proposal, known } = run;
  if (!proposal) return unmodelled(run);
  switch (fact) {
    case "value":
    case "key":
    case "size":
      return proposal[fact];
    case "key-text":
      return keyText(proposal.key, run);
    case "slot-name":
      return known.terms.text(proposal.slot?.name ?? "status");
    case "status":
      return (
        proposal.nextStatus ?? (proposal.machine ? statusOf(proposal.machine, proposal.key, run) : unmodelled(run))
      );
  }
}
