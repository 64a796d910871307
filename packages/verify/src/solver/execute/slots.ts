/** Reads and writes of slots. */
import type { Slot, SlotAccess } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { and, equals, implies, ite, not, within } from "../smt/logic";
import { type Term, unknown, variable, view } from "../smt/term";
import { entryAt, holdsInts, isPresent, type Table, tableIn, valueAt, without, withValue } from "../values/tables";
import { ABSENT, bool, int, is, make, part, text, UNIT } from "../values/value";
import { fromEnd, positionIn } from "./access";
import { evaluateAll, list, record } from "./expressions";
import { admit, admitRemoval, readProposal } from "./gate";
import type { Run } from "./run";
import { textOf } from "./strings";

export function evaluateSlotAccess(node: syntax.Expression, run: Run): Term {
  const access = run.program.slotAccesses.get(node) as SlotAccess;
  const [first = UNIT, second = UNIT] = evaluateAll(access.arguments, run);
  const { slot, operation } = access;
  const table = tableOf(access, run);
  switch (operation) {
    case "get":
      return getEntry(slot, table, first, node, run);
    case "first":
    case "last":
      return getEntry(slot, table, int(operation === "first" ? 0n : -1n), node, run);
    case "index":
      return indexSlot(access, first, run);
    case "has":
      if (slot.shape === "map") return bool(isPresent(slot, table, textOf(first, node.span, run)));
      return bool(contains(table, first, node, run));
    case "size":
      return int(table.size);
    case "content":
    case "keys":
    case "values":
    case "entries":
      return readWhole(access, operation, run);
    case "backend":
      return text(variable("Int"));
    case "candidate":
    case "size-after":
    case "candidate-length":
      return readProposal(operation, access, run);
    case "set":
    case "assign":
      return setEntry(access, first, second, run);
    case "push":
      run.raise(slot.shape === "map");
      return write(access, table.size, first, run);
    case "delete":
      return deleteEntry(access, first, run);
  }
}

function tableOf({ node, slot }: SlotAccess, { program, state }: Run): Table {
  return tableIn(program.past.has(node) ? state.before : state.store, slot);
}

export function getEntry(slot: Slot, table: Table, key: Term, { span }: syntax.Node, run: Run): Term {
  if (slot.shape === "map") return valueAt(slot, table, textOf(key, span, run), run.types);
  return ite(is("int", key), valueAt(slot, table, fromEnd(table.size, part("int", key)), run.types), UNIT);
}

export function indexSlot(access: SlotAccess, key: Term, run: Run): Term {
  const { slot, node } = access;
  const table = tableOf(access, run);
  if (slot.shape === "map") return getEntry(slot, table, key, node, run);
  return entryAt(slot, table, positionIn(table.size, key, run), run.types);
}

function contains({ version, size }: Table, value: Term, { span }: syntax.Node, run: Run): Term {
  const truth = unknown("contains", "Bool", version, value);
  run.noteGap("what a List slot contains", span, [truth]);
  return and(not(equals(size, 0n)), truth);
}

/** A snapshot. Of the keys it is known only that they are present, and differ from each other. */
export function readWhole(access: SlotAccess, form: "content" | "keys" | "values" | "entries", run: Run): Term {
  const { slot } = access;
  const table = tableOf(access, run);
  const { version, size } = table;
  const ref = unknown(`${form}_of`, "Ref", version);
  const at = (key: Term): Term => entryAt(slot, table, key, run.types);
  const listing = (entry: (position: Term) => Term, sum?: Term): Term =>
    make("list", view(ref, { entry, length: size, sum }));
  const sum = holdsInts(slot) ? table.sum : undefined;
  if (slot.shape === "list") return form === "keys" ? list([]) : listing(at, sum);
  const keyAt = (position: Term): Term => {
    const key = unknown("key_at", "Int", version, position);
    const isThatEntry = and(isPresent(slot, table, key), equals(unknown("position_of", "Int", version, key), position));
    key.facts ??= [implies(within(position, 0n, size), isThatEntry)];
    return key;
  };
  if (form === "keys") return listing((position) => text(keyAt(position)));
  if (form === "values") return listing((position) => at(keyAt(position)), sum);
  if (form === "entries")
    return listing((position) => record({ key: text(keyAt(position)), value: at(keyAt(position)) }, run));
  return make("map", view(ref, { entry: (key) => ite(isPresent(slot, table, key), at(key), ABSENT), length: size }));
}

export function setEntry(access: SlotAccess, key: Term, value: Term, run: Run): Term {
  if (access.slot.shape === "list") return write(access, positionIn(tableOf(access, run).size, key, run), value, run);
  const name = textOf(key, access.node.span, run);
  run.raise(is(UNIT, key));
  run.raise(run.texts.textOf(name)?.startsWith("__") === true);
  return write(access, name, value, run);
}

function write(access: SlotAccess, key: Term, offered: Term, run: Run): Term {
  const { slot } = access;
  const table = tableOf(access, run);
  const replaces = isPresent(slot, table, key);
  run.raise(slot.properties.has("immutable") && replaces, "invariant");
  const { mayFit, value } = run.types.fit(offered, slot.valueType, "slot");
  run.raise(not(mayFit));
  admit(access, key, value, ite(replaces, 0n, 1n), run);
  run.update({ store: new Map(run.state.store).set(slot, withValue(slot, table, key, value)) });
  return UNIT;
}

function deleteEntry(access: SlotAccess, given: Term, run: Run): Term {
  const { slot, node } = access;
  const table = tableOf(access, run);
  const isList = slot.shape === "list";
  const key = isList ? fromEnd(table.size, part("int", given)) : textOf(given, node.span, run);
  const exists = isPresent(slot, table, key);
  run.raise(slot.properties.has("immutable") && (isList || exists), "invariant");
  run.raise(isList && not(is("int", given)));
  run.branch(exists, () => {
    admitRemoval(access, key, entryAt(slot, table, key, run.types), run);
    run.update({ store: new Map(run.state.store).set(slot, without(slot, table, key)) });
    return UNIT;
  });
  return bool(exists);
}
