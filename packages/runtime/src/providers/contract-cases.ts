/** What every provider must do. The order of a slot's keys, and of the keys inside a Map, is left to it. */
import { raise } from "../errors";
import { encode } from "../state/codec";
import { describe } from "../values/display";
import { SomaMap } from "../values/map";
import { Float, isList, type List, type Value } from "../values/value";
import type { ProviderSlot } from "./provider";
import { record, variant } from "./shapes";

export interface Case {
  readonly name: string;
  /** `slotOf` opens the slot anew, or with suffixes, one of another cell or field. */
  readonly run: (slot: ProviderSlot, slotOf: (cell?: string, field?: string) => ProviderSlot) => Promise<void>;
}

const ODD_KEYS = ["", " ", "a", "A", "é🌍", "../a/b", '"\\\n', "10", "2", "__proto__", "__map__", "constructor"];

export const CASES: readonly Case[] = [
  {
    name: "a new slot is empty",
    async run(slot) {
      same("get", await slot.get("a"), undefined);
      same("has", await slot.has("a"), false);
      same("keys, values and list", [await slot.keys(), await slot.values(), await slot.list()], [[], [], []]);
      same("len", await slot.len(), 0);
    },
  },
  {
    name: "set stores a value, and replaces it",
    async run(slot) {
      await slot.set("a", 1);
      same("get", await slot.get("a"), 1);
      await slot.set("a", "two");
      same("get after a second set", await slot.get("a"), "two");
      same("has", await slot.has("a"), true);
      same("len", await slot.len(), 1);
    },
  },
  {
    name: "delete removes one key, and says whether it was there",
    async run(slot) {
      await slot.set("a", 1);
      await slot.set("b", 2);
      same("delete", await slot.delete("a"), true);
      same("a second delete", await slot.delete("a"), false);
      same("get", await slot.get("a"), undefined);
      same("keys", await slot.keys(), ["b"]);
    },
  },
  {
    name: "a stored () is not an absent key",
    async run(slot) {
      await slot.set("a", null);
      same("get", await slot.get("a"), null);
      same("has", await slot.has("a"), true);
    },
  },
  {
    name: "any text is a key, and values come in the order of keys",
    async run(slot) {
      for (const key of ODD_KEYS) await slot.set(key, key);
      const keys = await slot.keys();
      same("keys, sorted", keys.toSorted(), ODD_KEYS.toSorted());
      same("values", await slot.values(), keys);
      same("len", await slot.len(), ODD_KEYS.length);
    },
  },
  {
    name: "append keeps the order, and unappend drops the last item",
    async run(slot) {
      await slot.unappend();
      for (const item of ["b", "a", "b", null, "c"]) await slot.append(item);
      await slot.unappend();
      same("list", await slot.list(), ["b", "a", "b", null]);
      same("len", await slot.len(), 4);
    },
  },
  {
    name: "a List can be replaced",
    async run(slot) {
      for (const items of [[1, 2, 3], [4], []]) {
        await slot.replaceList(items);
        same("list", await slot.list(), items);
      }
    },
  },
  {
    name: "slots and cells are kept apart",
    async run(slot, slotOf) {
      await slot.set("a", 1);
      same("get in another cell", await slotOf("Other").get("a"), undefined);
      same("get in another field", await slotOf("", "other").get("a"), undefined);
    },
  },
  {
    name: "writes made at once all land",
    async run(slot) {
      const keys = [..."abcdefgh"];
      const writes = keys.map((key) => slot.set(key, key));
      await Promise.allSettled(writes);
      await Promise.all(writes);
      same("keys, sorted", (await slot.keys()).toSorted(), keys);
    },
  },
  keeps("Ints of any size", [
    0,
    -1,
    2 ** 53 - 1,
    2n ** 53n + 1n,
    2n ** 63n - 1n,
    -(2n ** 63n),
    2n ** 63n,
    -(10n ** 40n),
  ]),
  keeps(
    "Floats",
    [2, 0.1, -1e300, 5e-324, Number.NaN, Infinity, -Infinity].map((each) => new Float(each)),
  ),
  keeps("Strings and Bools", ["", "1", "null", "NaN", 'é🌍"\\\n\0', true, false]),
  keeps("Lists and Maps", [
    [],
    [1, [null, ["a"]]],
    record({}),
    record({ b: [record({ c: new Float(1) })], a: null }),
    SomaMap.from(ODD_KEYS.map((key) => [key, key])),
    record({ __bigint__: "1" }),
    record({ type: "int", value: 1 }),
    record({ _type: "Shape", _variant: "Dot" }),
  ]),
  keeps("variants", [
    variant("Shape", "Dot"),
    variant("Shape", "Line", [1, variant("Shape", "Dot")]),
    variant("Shape", "Box", record({ width: new Float(2), height: null })),
  ]),
];

function keeps(what: string, values: List): Case {
  return {
    name: `${what} come back as they were`,
    async run(slot, slotOf) {
      const list = slotOf("", "list");
      for (const value of values) {
        await slot.set("a", value);
        same("get", await slotOf().get("a"), value);
        await list.append(value);
      }
      same("list", await slotOf("", "list").list(), values);
    },
  };
}

/** Stricter than `==`: 2 differs from 2.0, and NaN is itself. */
function same(what: string, actual: Value | undefined, expected: Value | undefined): void {
  const exact = (value?: Value): string => (value === undefined ? "" : encode(withSortedKeys(value)));
  const shown = (value?: Value): string => (value === undefined ? "no value" : describe(value));
  if (exact(actual) !== exact(expected)) raise("contract", `${what} gave ${shown(actual)}, not ${shown(expected)}`);
}

function withSortedKeys(value: Value): Value {
  if (isList(value)) return value.map(withSortedKeys);
  if (!(value instanceof SomaMap)) return value;
  const keys = value.keys().sort();
  return SomaMap.from(keys.map((key) => [key, withSortedKeys(value.get(key) ?? null)]));
}
