import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { sqlite } from "../src";
import { scratchFolder, steps } from "./storages";
import { open } from "./support";

const SECTIONS = "memory { kept: Map [persistent]  lost: Map [ephemeral] }  state s { a -> b -> c }";

const fileIn = (folder: string) => join(folder, ".soma_data", "soma.db");

test("persistent data outlives the runtime, and the rest does not", async () => {
  const folder = scratchFolder();
  await steps(sqlite(folder), SECTIONS, ['kept.k = next_id()  lost.k = 1  transition("x", "b")  remember("r", 2.0)']);
  const seen = await steps(sqlite(folder), SECTIONS, ['[kept, lost, get_status("x"), recall("r"), next_id()]']);
  expect(seen).toEqual(['[{"k": 1}, {}, "b", 2.0, 2]']);
});

test("a program that stores nothing creates nothing", async () => {
  const folder = scratchFolder();
  expect(await steps(sqlite(folder), "memory { m: Map [ephemeral] }", ["m.k = 1  m"])).toEqual(['{"k": 1}']);
  expect(existsSync(join(folder, ".soma_data"))).toBe(false);
});

test("an instance in a state that the machine has lost cannot move, not even by `*`", async () => {
  const folder = scratchFolder();
  await steps(sqlite(folder), SECTIONS, ['transition("x", "b")']);
  const seen = await steps(sqlite(folder), "state s { a -> c  * -> d }", [
    '[get_status("x"), try { transition("x", "d") }.kind]',
  ]);
  expect(seen).toEqual(['["b", "invalid_transition"]']);
});

test("a stored variant stays readable when its type changes", async () => {
  const folder = scratchFolder();
  const before = "cell type T { variants { Gone(Int)  Grown { a: Int } } }";
  await steps(sqlite(folder), SECTIONS, ["kept.k = [Gone(1), Grown { a: 1 }]"], before);
  const after = "cell type T { variants { Grown { a: Int, b: Int } } }";
  const bodies = ["kept.k", "map(kept.k, v => match v { Grown { a, b } -> b  Grown { a, .. } -> a  _ -> () })"];
  expect(await steps(sqlite(folder), SECTIONS, bodies, after)).toEqual(["[Gone(1), Grown { a: 1 }]", "[null, 1]"]);
});

test("runtimes on one database take turns, and give up only after their patience", async () => {
  const folder = scratchFolder();
  const source = `cell App {
    memory { n: Map<String, Int> [persistent] }
    on bump() { let old = n.get("k") ?? 0  sleep(1)  n.set("k", old + 1)  return old }
  }`;
  const host = { sleep: () => Promise.resolve() };
  const apps = await Promise.all([1, 2, 3].map(() => open(source, { storage: sqlite(folder), host })));
  const seen = await Promise.all([...apps, ...apps].map((app) => app.call("bump")));
  expect(seen.sort()).toEqual([0, 1, 2, 3, 4, 5]);

  const impatient = await open(source, { storage: sqlite(folder, { patience: 0 }), host });
  const holder = new Sqlite(fileIn(folder)).exec("BEGIN IMMEDIATE");
  await expect(impatient.call("bump")).rejects.toMatchObject({ kind: "storage", message: /another process/ });
  holder.close();
  expect(await impatient.call("bump")).toBe(6);
  await Promise.all([...apps, impatient].map((app) => app.close()));
});

test.each([
  ["is no database", (path: string) => writeFileSync(path, "not a database, but precious".repeat(20)), /backup/],
  ["is another program's", (path: string) => new Sqlite(path).exec("CREATE TABLE mine (x)").close(), /another program/],
  [
    "has a newer format",
    (path: string) => new Sqlite(path).exec("PRAGMA application_id = 0x536f6d61; PRAGMA user_version = 99").close(),
    /format 99.*newer Soma/,
  ],
])("a file that %s is refused untouched", async (_, create, advice) => {
  const folder = scratchFolder();
  mkdirSync(join(folder, ".soma_data"));
  create(fileIn(folder));
  const bytes = readFileSync(fileIn(folder));
  await expect(steps(sqlite(folder), SECTIONS, [])).rejects.toThrow(advice);
  expect(readFileSync(fileIn(folder)).equals(bytes)).toBe(true);
});
