import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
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

test("one that has waited for the database goes ahead of one that arrives just as it is free", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratchFolder();
  const source = "cell App { on draw() { return next_id() } }";
  const early = await open(source, { storage: sqlite(folder) });
  const late = await open(source, { storage: sqlite(folder) });
  const holder = new Sqlite(fileIn(folder)).exec("BEGIN IMMEDIATE");
  const first = early.call("draw");
  await setImmediate();
  // From its next look on, it has waited so long that it looks only seldom.
  vi.advanceTimersByTime(10_000);
  await setTimeout(1);
  holder.close();
  expect(await Promise.all([first, late.call("draw")])).toEqual([1, 2]);
  await Promise.all([early.close(), late.close()]);
});

test("a process that is suspended while it waits keeps nobody out", async () => {
  const folder = scratchFolder();
  await steps(sqlite(folder), SECTIONS, []);
  const suspended = new Sqlite(join(folder, ".soma_data/turn.lock")).exec("BEGIN IMMEDIATE");
  expect(await steps(sqlite(folder), SECTIONS, ["next_id()"])).toEqual(["1"]);
  suspended.close();
});

test.each(["", "/soma.db", "/soma.db-wal", "/soma.db-shm"])(
  "once .soma_data%s is taken away, the call under way fails and no other starts",
  async (name) => {
    const folder = scratchFolder();
    let naps = 0;
    const sleep = async () => {
      naps++;
      renameSync(join(folder, `.soma_data${name}`), join(folder, "gone"));
    };
    const app = await open("cell App { on draw() { sleep(1)  return next_id() } }", {
      storage: sqlite(folder),
      host: { sleep },
    });
    const failure = { kind: "storage", message: expect.stringContaining("deleted, moved or replaced") };
    await expect(app.call("draw")).rejects.toMatchObject(failure);
    await expect(app.call("draw")).rejects.toMatchObject(failure);
    expect(naps).toBe(1);
    await app.close();
  },
);

test("a day's expired replies are forgotten a few at a time", async () => {
  const storage = sqlite(scratchFolder());
  const keys = Array.from({ length: 100 }, (_, at) => String(at));
  const kept = () => keys.filter((key) => storage.recallReply("App", key));
  await storage.begin();
  for (const key of keys) storage.rememberReply("App", key, { fingerprint: "", reply: "r", at: Number(key) });
  storage.forgetReplies(99);
  expect(kept().length).toBe(84);
  for (const _ of keys) storage.forgetReplies(99);
  expect(kept()).toEqual(["99"]);
  storage.close();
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
