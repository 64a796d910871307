/** The JSON-file provider's format, and files that are not in it. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileProvider, toPlain } from "../../src/providers";
import { SAMPLES, scratchFolder } from "./support";

const FILE = `{
  "map": {
    "10": 1,
    "9": 1,
    "__b": 1,
    "a": 1
  },
  "log": [
    null,
    true,
    "é",
    2,
    {"__bigint__": "9223372036854775807"},
    {"__bigint__": "9223372036854775808"},
    2.0,
    {"__float__": "-inf"},
    {"b": 1, "a": []},
    {"__map__": {"__x": 1}},
    {"__variant__": "Shape", "__name__": "Dot", "__kind__": "unit", "__fields__": null},
    {"__variant__": "Shape", "__name__": "Line", "__kind__": "tuple", "__fields__": [1]},
    {"__variant__": "Shape", "__name__": "Box", "__kind__": "struct", "__fields__": [["side", 1]]}
  ]
}
`;

function slotWith(content?: string | Uint8Array) {
  const folder = scratchFolder();
  const path = join(folder, "Shop_stock.json");
  if (content !== undefined) writeFileSync(path, content);
  return { folder, path, slot: fileProvider(folder).slot("Shop", "stock") };
}

test("the file is written in the documented form, and nothing is left beside it", async () => {
  const { folder, path, slot } = slotWith();
  expect([await slot.len(), await slot.delete("a"), readdirSync(folder)]).toEqual([0, false, []]);
  await Promise.all([...["a", "9", "__b", "10"].map((key) => slot.set(key, 1)), ...SAMPLES.map(slot.append)]);
  expect(readFileSync(path, "utf8")).toBe(FILE);
  expect(readdirSync(folder)).toEqual(["Shop_stock.json"]);
});

test.each([FILE, `\uFEFF${FILE.replaceAll("\n", "\r\n")}`])(
  "the file is read as an editor saves it (%#)",
  async (text) => {
    const { slot } = slotWith(text);
    expect((await slot.list()).map(toPlain)).toEqual(SAMPLES.map(toPlain));
    expect(await slot.keys()).toEqual(["10", "9", "__b", "a"]);
  },
);

const holding = (value) => `{"map": {"bad": ${value}}, "log": []}`;
const box = (kind, fields) => `{"__variant__": "T", "__name__": "V", "__kind__": "${kind}", "__fields__": ${fields}}`;

test.each([
  ["", "not valid JSON"],
  [FILE.slice(0, 90), "not valid JSON"],
  [Buffer.from(holding('"\xff"'), "latin1"), "not valid for encoding"],
  ["[]", "expected an object"],
  ['{"map": {}}', 'expected {"map"'],
  ['{"map": {}, "log": [], "note": 1}', 'expected {"map"'],
  ['{"map": [], "log": []}', "expected an object"],
  ['{"map": {}, "log": {}}', "expected an array"],
  [holding('{"__bigint__": "0x10"}'), "a string of digits"],
  [holding('{"__bigint__": "1", "more": 2}'), "a __bigint__ wrapper"],
  [holding('{"__float__": "Infinity"}'), '"NaN", "inf" or "-inf"'],
  [holding('{"__map__": []}'), "expected an object"],
  [holding(box("enum", "null")), "the kind"],
  [holding(box("unit", "[]")), "a unit variant"],
  [holding(box("struct", '[["a"]]')), "[name, value]"],
  [holding(box("struct", '[["a", 1], ["a", 2]]')), "the field a twice"],
  [holding("[".repeat(101) + "]".repeat(101)), "at most 100 levels"],
  [holding("[".repeat(100_000)), "levels deep"],
])("misshapen file %# fails every operation, and is left as it is", async (content, message) => {
  const { path, slot } = slotWith(content);
  for (const [name, operation] of Object.entries(slot)) {
    const error = await operation(name === "replaceList" ? [] : "a", 1).catch((thrown) => thrown);
    expect(error).toMatchObject({ kind: "storage", message: expect.stringContaining(`cannot read ${path}: `) });
    expect(error.message).toContain(message);
  }
  expect(readFileSync(path)).toEqual(Buffer.from(content));
});

test("a file that cannot be read is not an empty one", async () => {
  const { path, slot } = slotWith();
  mkdirSync(path);
  await expect(slot.len()).rejects.toMatchObject({ kind: "storage" });
});

test("a write that fails is not visible", async () => {
  // The name fits the file system's limit, and that of its temporary file does not.
  const slot = fileProvider(scratchFolder()).slot("Shop", "s".repeat(240));
  await expect(slot.set("a", 1)).rejects.toMatchObject({
    kind: "storage",
    message: expect.stringMatching(/^cannot write/),
  });
  expect(await slot.has("a")).toBe(false);
});

test("another writer's change is kept, and later damage is not written over", async () => {
  const { folder, path, slot } = slotWith();
  await slot.set("a", 1);
  await fileProvider(folder).slot("Shop", "stock").set("b", 2);
  await slot.set("c", 3);
  expect(await slot.keys()).toEqual(["a", "b", "c"]);
  writeFileSync(path, "{");
  await expect(slot.set("d", 4)).rejects.toMatchObject({ kind: "storage" });
  writeFileSync(path, FILE);
  expect(await slot.get("9")).toBe(1);
});

test("a name cannot leave the folder, or take another slot's file", () => {
  const provider = fileProvider(scratchFolder());
  expect(() => provider.slot("../Shop", "stock")).toThrow("is no slot");
  expect(provider.slot("A_b", "c")).toBe(provider.slot("A_b", "c"));
  expect(() => provider.slot("A", "b_c")).toThrow("A.b_c and A_b.c would share the file A_b_c.json");
});
