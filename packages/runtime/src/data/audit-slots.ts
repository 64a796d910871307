/** Holds each stored entry to its slot's type and invariants, one entry at a time. */
import { type Body, type Invariant, type Machine, qualifiedName, type Slot, type SlotAccess } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type { Engine } from "../engine/engine";
import { Decoder } from "../state/codec";
import { addressOfMachine } from "../state/machine";
import { addressOfSlot, isPersistent } from "../state/state";
import type { SqliteReader } from "../storage/sqlite/reader";
import type { Value } from "../values/value";
import { type DataFinding, finding, Tallies, Tally } from "./findings";
import { typeFaultFinder } from "./stored-types";

/** The reads by which an invariant sees a slot as it will be. Any other sees it as it was before the write. */
const READS_AFTER: ReadonlySet<SlotAccess["operation"]> = new Set(["candidate", "size-after", "candidate-length"]);

export function auditSlot(slot: Slot, reader: SqliteReader, engine: Engine): DataFinding[] {
  const { program, state } = engine;
  const [decoder, faultIn, target] = [new Decoder(program), typeFaultFinder(slot, engine), state.slot(slot)];
  const invariants = slot.cell.invariants.filter((each) => each.guards.includes(slot) && describesData(each, slot));
  const [mistyped, broken] = [new Tally(), new Tallies<Invariant>()];
  let firstFault: string | undefined;
  for (const { key, text } of reader.entries(addressOfSlot(slot), slot.shape)) {
    const value = readable(text, decoder);
    const fault = value === undefined ? "a value cannot be read. Restore it from a backup" : faultIn(value);
    firstFault ??= fault;
    if (value === undefined || fault !== undefined) mistyped.add(key);
    else for (const each of invariants) if (!state.gate.tolerates(each, target, key, value)) broken.add(each, key);
  }
  const holds = (tally: Tally): string => `slot '${qualifiedName(slot)}' holds ${tally.describe("entry", "entries")}`;
  const wrongType = `${holds(mistyped)} of the wrong type: ${firstFault}`;
  return [
    ...(mistyped.count > 0 ? [finding("wrong_type", slot.cell.name, slot.name, mistyped, wrongType)] : []),
    ...[...broken].map(([invariant, tally]) =>
      finding("invariant", slot.cell.name, slot.name, tally, `${holds(tally)} ${against(invariant)}`),
    ),
  ];
}

/** Only damage, or a writer other than Soma, leaves a text that is no value. */
function readable(text: string, decoder: Decoder): Value | undefined {
  try {
    return decoder.decode(text);
  } catch {
    return undefined;
  }
}

/** An invariant over `status` also binds the instances that have no entry, which `auditSlot` does not meet. */
export function auditStatuses(machine: Machine, reader: SqliteReader, { state }: Engine): DataFinding[] {
  const { cell, name } = machine;
  return cell.invariants.flatMap((invariant) => {
    if (!invariant.uses.has("status")) return [];
    const slots = invariant.guards.filter((slot) => isPersistent(slot) && describesData(invariant, slot));
    const targets = invariant.guards.length === 0 ? [undefined] : slots.map((slot) => state.slot(slot));
    const tally = new Tally();
    for (const { key } of reader.entries(addressOfMachine(machine), "map")) {
      const lacking = targets.filter((target) => (target?.get(key) ?? null) === null);
      if (lacking.some((target) => !state.gate.tolerates(invariant, target, key, null))) tally.add(key);
    }
    const holds = `machine '${cell.name}.${name}' holds ${tally.describe("instance", "instances")}`;
    return tally.count > 0 ? [finding("invariant", cell.name, name, tally, `${holds} ${against(invariant)}`)] : [];
  });
}

/**
 * Whether stored data alone can break the invariant. A write-once rule compares a write with what it replaces,
 * and a slot that is not persistent lies in another process's memory.
 */
function describesData({ body }: Invariant, written: Slot): boolean {
  return accessesOf(body).every(
    ({ slot, operation }) => isPersistent(slot) && (slot !== written || READS_AFTER.has(operation)),
  );
}

function accessesOf({ slotAccesses, lambdas }: Body): SlotAccess[] {
  return [...slotAccesses, ...lambdas.flatMap(accessesOf)];
}

function against({ condition }: Invariant): string {
  return `in violation of the invariant \`${oneLineTextOf(condition.span)}\``;
}
