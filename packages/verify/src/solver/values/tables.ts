/**
 * Storage, as terms. Each slot and each machine is a table: arrays by key or position, beside a count and a sum that
 * every write adjusts by its difference from the current entry. That alone is enough to prove conservation.
 */
import type { Machine, Program, Rule, Slot } from "@soma/lang";
import { programCells } from "../../code/entry-points";
import { filled, ite, minus, plus, select, store, within } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import type { Types } from "./types";
import { int, part, text, UNIT } from "./value";

export type Place = Slot | Machine;

export interface Table {
  /** A List has no use for it: its positions run from 0 to `size`. */
  readonly has: Term;
  readonly values: Term;
  readonly size: Term;
  /** Only of a slot that is declared to hold Ints. */
  readonly sum: Term;
  /** A `Ref` for the content as a whole, new after each write. */
  readonly version: Term;
}

export type Store = ReadonlyMap<Place, Table>;

export function isSlot(place: Place): place is Slot {
  return "shape" in place;
}

export function isListSlot(place: Place): boolean {
  return isSlot(place) && place.shape === "list";
}

export function holdsInts(place: Place): boolean {
  return isSlot(place) && place.valueType?.name === "Int";
}

function holdsTexts(place: Place): boolean {
  return !isSlot(place) || place.valueType?.name === "String";
}

export function placesReadBy({ slots, machines }: Rule): Place[] {
  return [...slots, ...machines];
}

export function emptyStore(program: Program): Store {
  const places = [...programCells(program).flatMap(({ slots }) => [...slots.values()]), ...program.machines];
  return new Map(places.map((place) => [place, emptyTable(place)]));
}

export function tableIn(store: Store, place: Place): Table {
  return store.get(place) ?? arbitraryTable(place);
}

export function arbitraryTable(place: Place): Table {
  const values = variable(holdsInts(place) || holdsTexts(place) ? "Ints" : "Vals", place);
  const [size, sum] = [variable("Int", place), variable("Int", place)];
  return { has: variable("Has", place), values, size, sum, version: variable("Ref", place) };
}

function emptyTable(place: Place): Table {
  return { ...arbitraryTable(place), has: filled("Has", false), size: 0n, sum: 0n };
}

export function isPresent(place: Place, table: Table, key: Term): Term {
  return isListSlot(place) ? within(key, 0n, table.size) : select(table.has, key);
}

/** The entry, if the key is present. */
export function entryAt(place: Place, table: Table, key: Term, types: Types): Term {
  const stored = select(table.values, key);
  if (holdsInts(place)) return int(stored);
  return holdsTexts(place) ? text(stored) : types.known(stored, (place as Slot).valueType);
}

/** An absent entry is `()`, and not 0. */
export function valueAt(place: Place, table: Table, key: Term, types: Types): Term {
  return ite(isPresent(place, table, key), entryAt(place, table, key, types), UNIT);
}

/** The value has the slot's type. In a List, the position is at most the size. */
export function withValue(place: Place, table: Table, key: Term, value: Term): Table {
  const wasPresent = isPresent(place, table, key);
  const stored = holdsInts(place) ? part("int", value) : holdsTexts(place) ? part("text", value) : value;
  return {
    has: isListSlot(place) ? table.has : store(table.has, key, true),
    values: store(table.values, key, stored),
    size: plus(table.size, ite(wasPresent, 0n, 1n)),
    sum: holdsInts(place) ? plus(table.sum, minus(stored, share(place, table, key))) : table.sum,
    version: variable("Ref"),
  };
}

/** A List's later entries shift, so after a removal nothing is known of any position. */
export function without(place: Place, table: Table, key: Term): Table {
  return {
    has: isListSlot(place) ? table.has : store(table.has, key, false),
    values: isListSlot(place) ? arbitraryTable(place).values : table.values,
    size: minus(table.size, ite(isPresent(place, table, key), 1n, 0n)),
    sum: holdsInts(place) ? minus(table.sum, share(place, table, key)) : table.sum,
    version: variable("Ref"),
  };
}

/** What the entry adds to the sum. */
export function share(place: Place, table: Table, key: Term): Term {
  return ite(isPresent(place, table, key), select(table.values, key), 0n);
}

export function eitherStore(condition: Term, a: Store, b: Store): Store {
  if (a === b) return a;
  return new Map([...a].map(([place, table]) => [place, eitherTable(condition, table, tableIn(b, place))]));
}

function eitherTable(condition: Term, a: Table, b: Table): Table {
  if (a === b) return a;
  const either = (name: keyof Table): Term => ite(condition, a[name], b[name]);
  return {
    has: either("has"),
    values: either("values"),
    size: either("size"),
    sum: either("sum"),
    version: either("version"),
  };
}
