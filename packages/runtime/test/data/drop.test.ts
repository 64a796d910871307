import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { sqlite } from "../../src";
import { auditData, dropData } from "../../src/data";
import { markDataInUse } from "../../src/hosting";
import { scratchFolder } from "../storages";
import { open, outcomeOf, programOf } from "../support";

const OLD = `cell Shop {
  memory { kept: Map<String, Int> [persistent]  gone: Map<String, Int> [persistent]  turned: List<Int> [persistent] }
  state order { fresh -> paid }
  on fill() { kept.a = 1  gone.a = 1  gone.b = 2  turned.push(1)  transition("o", "paid")  Old.draw() }
  on view() { return [kept, gone, turned, has_state("o"), Old.draw()] }
}
cell Old { on draw() { return next_id() } }`;

const NEW = `cell Shop {
  memory { kept: Map<String, Int> [persistent]  turned: Map<String, Int> [persistent] }
  on turn() { turned.x = (turned.x ?? 0) + 1  return turned.x }
}`;

async function callOn(folder: string, source: string, handler: string) {
  const app = await open(source, { storage: sqlite(folder) });
  return app.call(handler).finally(() => app.close());
}

async function upgraded() {
  const folder = scratchFolder();
  await callOn(folder, OLD, "fill");
  await callOn(folder, NEW, "turn");
  return { folder, drop: (name: string) => outcomeOf(dropData(programOf(NEW), folder, name)) };
}

test("what the program has dropped can be deleted, and nothing else goes with it", async () => {
  const { folder, drop } = await upgraded();
  const deleted = [];
  for (const name of ["Shop.gone", "Shop.turned", "Shop.order", "Old"]) deleted.push(await drop(name));
  expect(deleted).toEqual([2, 1, 1, 0]);
  expect(await auditData(programOf(NEW), folder)).toEqual([]);
  expect(await callOn(folder, NEW, "turn")).toBe(2);
  expect(await callOn(folder, OLD, "view")).toEqual([{ a: 1 }, {}, [], false, 1]);
});

test("what the program has, what is not stored, and what a server may be using are refused", async () => {
  const { folder, drop } = await upgraded();
  for (const name of ["Shop", "Shop.kept"]) expect(await drop(name)).toMatch(/^raises conflict: the program still has/);
  for (const name of ["Shop.gon", "Old.", "gone", ""]) expect(await drop(name)).toMatch(/^raises not_found/);
  const old = await markDataInUse(programOf(OLD), folder);
  for (const name of ["Shop.gone", "Old"]) expect(await drop(name)).toMatch(/^raises conflict: process \d+ serves/);
  expect(await callOn(folder, OLD, "view")).toEqual([{ a: 1 }, { a: 1, b: 2 }, [1], true, 2]);

  old.release();
  const current = await markDataInUse(programOf(NEW), folder);
  expect(await drop("Shop.gone")).toBe(2);
  current.release();
});

test("dropping from a project without data creates none", async () => {
  const folder = scratchFolder();
  expect(await outcomeOf(dropData(programOf(NEW), folder, "Old"))).toMatch(/^raises not_found/);
  expect(existsSync(join(folder, ".soma_data"))).toBe(false);
});

test("a node's own records lie under a name that is no cell's, and cannot be dropped by it", async () => {
  const folder = scratchFolder();
  const source = `cell Shop {
    memory { stock: Map<String, Int> [persistent] }
    scale { replicas: 2  shard: stock  consistency: eventual }
    on fill() { stock.a = 1 }
  }`;
  await callOn(folder, source, "fill");
  const database = new Sqlite(join(folder, ".soma_data", "soma.db"), { readonly: true });
  onTestFinished(() => void database.close());
  const home = database.prepare<[], { cell: string }>("SELECT cell, size FROM collections WHERE cell != 'Shop'");
  const before = home.all();
  expect(before).toMatchObject([{ size: 1 }]);
  expect(await outcomeOf(dropData(programOf(source), folder, `${before[0]?.cell}`))).toMatch(/^raises not_found/);
  expect(home.all()).toEqual(before);
});
