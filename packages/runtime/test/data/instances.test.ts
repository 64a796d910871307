import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "@soma/lang";
import { expect, onTestFinished, test } from "vitest";
import { sqlite } from "../../src";
import { auditData, backUpData, moveInstance, resetInstance, viewData } from "../../src/data";
import { auditAtStart, hostProgram, markDataInUse } from "../../src/hosting";
import { scratchFolder } from "../storages";
import { outcomeOf, programOf } from "../support";

const orders = (edges: string, more = "") => `cell Orders {
  memory { paid: Map<String, Int> [persistent]  invariant (status == "done") == (paid != ()) || status == "held" }
  state order { ${edges} }
  on go(id: String, to: String) { transition(id, to) }
  on pay(id: String) { paid.set(id, 1) }
  on undone(id: String) { transition(id, "held")  fail("no") }
  on seen(id: String) { return has_state(id) }
  ${more}
}`;
const FIRST = orders("fresh -> held -> done  fresh -> review -> held");
const SECOND = orders("fresh -> held -> done");

async function serve(source: string, folder = scratchFolder()) {
  const program = programOf(source);
  let now = 0;
  const runtime = await hostProgram(program, { storage: sqlite(folder), host: { now: () => ++now } });
  const view = await viewData(folder);
  onTestFinished(() => {
    view.close();
    return runtime.close();
  });
  return { folder, program, runtime, view, machine: program.machines[0] as Machine };
}

test("a view follows what commits: counts, states and history", async () => {
  const { runtime, view, machine } = await serve(FIRST);
  for (const id of ["a", "b", "c"]) await runtime.call("go", id, "review");
  await runtime.call("go", "a", "held");
  await outcomeOf(runtime.call("undone", "b"));
  await runtime.call("pay", "a");
  expect(Object.fromEntries(view.occupancy(machine))).toEqual({ review: 2, held: 1 });
  expect(["a", "b", "z"].map((id) => view.status(machine, id))).toEqual(["held", "review", "fresh"]);
  const last = { id: "a", from: "review", to: "held", at: 4, cause: "transition" };
  expect(view.history(machine, "a")).toEqual([
    { id: "a", from: "fresh", to: "review", at: 1, cause: "transition" },
    last,
  ]);
  expect(view.history(machine, "a", 1)).toEqual([last]);
  expect(view.latestSteps(machine, 2).map(({ id }) => id)).toEqual(["a", "c"]);
  await runtime.run(["go", "d", "held"], { fresh: true });
  expect(Object.fromEntries(view.occupancy(machine))).toEqual({ held: 1 });
});

test("moving and resetting the instances of a removed state makes the audit clean, and is on record", async () => {
  const old = await serve(FIRST);
  for (const id of ["a", "b"]) await old.runtime.call("go", id, "review");
  const { folder, program, runtime, view, machine } = await serve(SECOND, old.folder);
  expect((await auditData(program, folder)).map(({ kind }) => kind)).toEqual(["unknown_state", "removed_edge"]);
  await moveInstance(program, folder, machine, "a", "held");
  await resetInstance(program, folder, machine, "b");
  expect(await auditData(program, folder)).toEqual([]);
  expect(view.history(machine, "a").at(-1)).toMatchObject({ from: "review", to: "held", cause: "move" });
  expect(view.history(machine, "b").at(-1)).toMatchObject({ from: "review", to: "fresh", cause: "reset" });
  expect([await runtime.call("seen", "b"), Object.fromEntries(view.occupancy(machine))]).toEqual([false, { held: 1 }]);

  await old.runtime.call("go", "b", "review");
  expect((await auditData(program, folder)).map(({ examples }) => examples)).toEqual([["b"], ["b"]]);
});

test("a migration that would break a `status` invariant, or names nothing, is refused", async () => {
  const { folder, program, runtime, view, machine } = await serve(FIRST);
  await runtime.call("go", "a", "held");
  await runtime.call("pay", "a");
  expect(await outcomeOf(moveInstance(program, folder, machine, "b", "done"))).toMatch(/^raises invariant: .*'done'/);
  expect(await outcomeOf(resetInstance(program, folder, machine, "a"))).toMatch(/^raises invariant: .*'fresh'/);
  expect(await outcomeOf(moveInstance(program, folder, machine, "a", "dome"))).toMatch(/Did you mean 'done'/);
  expect(await outcomeOf(resetInstance(program, folder, machine, "b"))).toMatch(/^raises not_found/);
  expect(view.latestSteps(machine, 9)).toHaveLength(1);
});

test("a migration outdates another version's clean audit", async () => {
  const { folder, program, machine } = await serve(FIRST);
  expect(await auditAtStart(programOf(SECOND), folder, "run")).toEqual([]);
  await moveInstance(program, folder, machine, "a", "review");
  expect(await auditAtStart(programOf(SECOND), folder, "run")).toMatchObject([{ kind: "unknown_state" }]);
});

test("data cannot be erased until the last server has let go of it", async () => {
  const { folder, program, runtime, view, machine } = await serve(FIRST);
  await runtime.call("go", "a", "held");
  for (const server of [await markDataInUse(program, folder), await markDataInUse(program, folder)]) {
    expect(await outcomeOf(runtime.run(["seen", "a"], { fresh: true }))).toMatch(/a server is using the data/);
    expect(view.status(machine, "a")).toBe("held");
    server.release();
  }
  expect(await runtime.run(["seen", "a"], { fresh: true })).toBe("false");
});

test("a backup holds what was committed, opens as the database, and replaces nothing", async () => {
  const { folder, runtime } = await serve(FIRST);
  await runtime.call("go", "a", "held");
  const [copies, restored] = [join(scratchFolder(), "new"), scratchFolder()];
  await backUpData(folder, join(copies, "it's.db"));
  await runtime.call("go", "b", "held");
  expect(await outcomeOf(backUpData(folder, join(copies, "it's.db")))).toMatch(/^raises conflict/);
  expect(await outcomeOf(backUpData(restored, join(copies, "none.db")))).toMatch(/nothing to back up/);
  writeFileSync(join(restored, "file"), "");
  expect(await outcomeOf(backUpData(folder, join(restored, "file", "x.db")))).toMatch(/cannot write/);
  expect(readdirSync(copies)).toEqual(["it's.db"]);

  mkdirSync(join(restored, ".soma_data"));
  copyFileSync(join(copies, "it's.db"), join(restored, ".soma_data", "soma.db"));
  const again = await serve(FIRST, restored);
  await again.runtime.call("go", "c", "review");
  expect(again.view.latestSteps(again.machine, 9).map(({ id }) => id)).toEqual(["c", "a"]);
});
