import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { sqlite } from "../../src";
import { auditData } from "../../src/data";
import { auditAtStart } from "../../src/hosting";
import { scratchFolder, steps } from "../storages";
import { programOf } from "../support";

const fileIn = (folder: string) => join(folder, ".soma_data", "soma.db");
const app = (sections: string, declarations = "") => programOf(`cell App {\n${sections}\n}\n${declarations}`);

async function stored(sections: string, body: string, declarations = "") {
  const folder = scratchFolder();
  expect(await steps(sqlite(folder), sections, [`${body}\nreturn "done"`], declarations)).toEqual(["done"]);
  return folder;
}

const messages = async (folder: string, sections: string, declarations = "") =>
  (await auditData(app(sections, declarations), folder)).map(({ kind, message }) => `${kind}: ${message}`);

const MAP = "memory { m: Map [persistent] }";
const ABC = "state s { a -> b -> c }";

test.each([
  [
    "a lost state",
    [ABC, 'transition("x", "b")  transition("y", "b")  transition("y", "c")'],
    "state s { a -> c  * -> d }",
    [
      /^unknown_state: machine 'App.s' has no state 'b', which holds 1 instance \("x"\)/,
      /^removed_edge: .* no edge b → c, .* 1 instance \("y"\)/,
      /^removed_edge: .* no edge a → b, .* 2 instances/,
    ],
  ],
  ["an edge that `*` now covers", [ABC, 'transition("x", "b")'], "state s { a -> c  * -> b }", []],
  [
    "an edge that `*` excepts",
    [ABC, 'transition("x", "b")'],
    "state s { a -> c  * -> b except [a] }",
    [/^removed_edge: .* a → b/],
  ],
  [
    "a lost edge taken many times by one instance",
    ["state s { a -> b -> a }", 'for n in range(0, 9) { transition(1, "b")  transition(1, "a") }'],
    "state s { a -> b }",
    [/ b → a, .* 1 instance \("1"\)/],
  ],
  ["a renamed machine", [ABC, 'transition("x", "b")'], "state t { a -> b }", [/^renamed_machine: .*'App.s'.* to 't'/]],
  ["a renamed machine without instances", [ABC, ""], "state t { a -> b }", []],
  ["a dropped machine", [ABC, 'transition("x", "b")'], MAP, [/^dropped: .* no such machine/]],
  ["a dropped slot", [MAP, "m.k = 1"], ABC, [/^dropped: slot 'App.m' holds 1 entry, .* no such slot/]],
  ["a slot made ephemeral", [MAP, "m.k = 1"], "memory { m: Map [ephemeral] }", [/no longer \[persistent\]/]],
  ["a Map made a List", [MAP, "m.k = 1"], "memory { m: List [persistent] }", [/^switched_shape: .* as a Map, .* List/]],
  ["a List made a Map", ["memory { m: List [persistent] }", "m.push(1)"], MAP, [/^switched_shape: .* as a List/]],
  [
    "a wrong type, which hides the invariants",
    [MAP, 'm.a = 1  m.b = "x"  m.c = ()'],
    "memory { m: Map<String, Int> [persistent]  invariant m >= 0 }",
    [/^wrong_type: slot 'App.m' holds 2 entries \("b", "c"\) of the wrong type: expected Int, got String x$/],
  ],
  [
    "an Int where Floats now go",
    [MAP, "m.a = [1.5]  m.b = [1]"],
    "memory { m: Map<String, List<Float>> [persistent] }",
    [/\("b"\) of the wrong type: expected List<Float>/],
  ],
  [
    "a broken invariant, with a few examples",
    [MAP, "for n in range(1, 9) { m.set(n, 1 - n) }"],
    "memory { m: Map [persistent]  invariant m >= 0  invariant m < 5 }",
    [/^invariant: .* 7 entries \("2", "3", "4", "5", "6", …\) in violation of the invariant `m >= 0`$/],
  ],
  ["an invariant that raises", [MAP, 'm.a = "x"'], "memory { m: Map [persistent]  invariant m > 0 }", [/^invariant/]],
  ["a size at its bound", [MAP, "m.a = 1  m.b = 1"], "memory { m: Map [persistent]  invariant size <= 2 }", []],
  ["a size too large", [MAP, "m.a = 1  m.b = 1"], "memory { m: Map [persistent]  invariant m.size <= 1 }", [/m.size/]],
  [
    "positions of a List whose front was taken",
    ["memory { m: List [persistent] }", "for n in [9, 0, 1, 5] { m.push(n) }  m.delete(0)"],
    "memory { m: List [persistent]  invariant value == key }",
    [/1 entry \("2"\)/],
  ],
  [
    "write-once rules",
    [MAP, "m.a = 1"],
    "memory { m: Map [persistent, immutable]  invariant !m.has(key)  invariant value > (m.get(key) ?? 0) }",
    [],
  ],
  [
    "an invariant on a new slot",
    [MAP, "m.a = 1"],
    "memory { m: Map [persistent]  cap: Map [persistent]  invariant (m ?? 0) <= (cap ?? 0) }",
    [/^invariant: slot 'App.m'/],
  ],
  [
    "an invariant on a slot in another process's memory",
    [MAP, "m.a = 1"],
    "memory { m: Map [persistent]  cap: Map [ephemeral]  invariant (m ?? 0) <= (cap ?? 0) }",
    [],
  ],
  [
    "a `status` invariant, with and without an entry",
    [`${MAP} ${ABC}`, 'm.x = 0  m.z = 1  for id in ["x", "y", "z"] { transition(id, "b") }'],
    `memory { m: Map [persistent]  invariant status != "b" || (m ?? 0) > 0 } ${ABC}`,
    [/^invariant: machine 'App.s' holds 1 instance \("y"\)/, /^invariant: slot 'App.m' holds 1 entry \("x"\)/],
  ],
  [
    "a key that would forge a line",
    [MAP, 'm.set("a\\nwarning: b", 1)'],
    "memory { m: Map<String, Bool> [persistent] }",
    [/^[^\n]*warning: b[^\n]*$/],
  ],
] as const)("%s", async (_, [before, body], after, expected) => {
  const folder = await stored(before, body);
  expect(await messages(folder, before)).toEqual([]);
  const report = expected.map((pattern) => expect.stringMatching(pattern));
  expect(await messages(folder, after)).toEqual(report);
  // Opening the new program creates its collections, which must hide nothing.
  await steps(sqlite(folder), after, []);
  expect(await messages(folder, after)).toEqual(report);
});

test.each([
  ["One(Int)  Rec { a: Int }", undefined],
  ["Rec { a: Int }", /no longer has the variant One/],
  ["One(String)  Rec { a: Int }", /variant One expects String/],
  ["One(Float)  Rec { a: Int }", /variant One has changed its type/],
  ["One(Int)  Rec { a: Int, b: Int }", /missing the field 'b'/],
])("variants stored at any depth, against `%s`", async (variants, expected) => {
  const type = (text: string) => `cell type T { variants { ${text} } }`;
  const folder = await stored(MAP, 'm.k = map("in", [One(1), Rec { a: 1 }])', type("One(Int)  Rec { a: Int }"));
  expect(await messages(folder, MAP, type(variants))).toEqual(expected ? [expect.stringMatching(expected)] : []);
});

test("a text that is no value is reported with its key", async () => {
  const folder = await stored(MAP, "m.k = 1");
  new Sqlite(fileIn(folder)).exec("UPDATE entries SET value = '{'").close();
  expect(await messages(folder, MAP)).toEqual([expect.stringMatching(/\("k"\).*cannot be read/)]);
});

test("an audit changes nothing, and waits for no writer", async () => {
  const empty = scratchFolder();
  expect(await messages(empty, MAP)).toEqual([]);
  expect(existsSync(join(empty, ".soma_data"))).toBe(false);

  const folder = await stored(MAP, "m.k = 1");
  const bytes = readFileSync(fileIn(folder));
  const writer = new Sqlite(fileIn(folder)).exec("BEGIN IMMEDIATE; DELETE FROM entries");
  expect(await messages(folder, `memory { other: List [persistent] } ${ABC}`)).toHaveLength(1);
  writer.close();
  expect(readFileSync(fileIn(folder)).equals(bytes)).toBe(true);
});

test("a database with a damaged page is refused untouched", async () => {
  const folder = await stored(MAP, 'for n in range(0, 2000) { m.set(n, "some text {n}") }');
  const bytes = readFileSync(fileIn(folder));
  writeFileSync(fileIn(folder), bytes.fill(0xff, bytes.length - 4096, bytes.length - 4000));
  const refusal = { kind: "storage", message: expect.stringMatching(/soma\.db.*Restore it from a backup/) };
  await expect(auditAtStart(app(ABC), folder, "run")).rejects.toMatchObject(refusal);
  expect(readFileSync(fileIn(folder)).equals(bytes)).toBe(true);
});

describe("at start-up", () => {
  const STRICT = app("memory { m: Map<String, Int> [persistent] }");
  const kinds = async (...args: Parameters<typeof auditAtStart>) =>
    (await auditAtStart(...args)).map(({ kind }) => kind);
  const spoil = (folder: string) => new Sqlite(fileIn(folder)).exec(`UPDATE entries SET value = '"x"'`).close();

  test("`run` skips the audit after a clean one of the same program, and `serve` never does", async () => {
    const folder = await stored(MAP, "m.k = 1");
    expect(await kinds(STRICT, folder, "run")).toEqual([]);
    spoil(folder);
    expect(await kinds(STRICT, folder, "run")).toEqual([]);
    expect(await kinds(STRICT, folder, "serve")).toEqual(["wrong_type"]);
    expect(await kinds(STRICT, folder, "run")).toEqual(["wrong_type"]);
    expect(await kinds(STRICT, folder, "run")).toEqual(["wrong_type"]);
  });

  test("another program on the same cells outdates a clean audit", async () => {
    const folder = await stored(MAP, "m.k = 1");
    await auditAtStart(STRICT, folder, "run");
    await auditAtStart(app(MAP), folder, "run");
    spoil(folder);
    expect(await kinds(STRICT, folder, "run")).toEqual(["wrong_type"]);
  });

  test("only `serve` hears of dropped data, even if it now stores nothing", async () => {
    const folder = await stored(MAP, "m.k = 1");
    const other = programOf(`cell Other { ${MAP} }`);
    expect(await kinds(other, folder, "run")).toEqual([]);
    expect(await kinds(other, folder, "serve")).toEqual(["dropped"]);
    expect(await kinds(app("on hello() { return 1 }"), folder, "serve")).toEqual(["dropped"]);
  });
});
