import type { Machine } from "@soma/lang";
import { expect, test } from "vitest";
import { sqlite } from "../../src";
import { auditData, moveInstance, resetInstance, viewData } from "../../src/data";
import { scratchFolder, steps } from "../storages";
import { outcomeOf, programOf } from "../support";

const SECTIONS = `memory { taken: Map<String, Int> [persistent]  cache: Map<String, Int> [ephemeral] }
  state s { free -> held -> done }`;
const HELD = 'held_iff_taken: forall id: (get_status(id) == "held") == taken.has(id)';

/** Data that a version without rules wrote, and the version that has them. */
async function upgraded(writes: string, rules: string) {
  const folder = scratchFolder();
  await steps(sqlite(folder), SECTIONS, [writes]);
  const program = programOf(`cell App { ${SECTIONS} prove {\n${rules}\n} }`);
  const machine = program.machines[0] as Machine;
  return {
    folder,
    machine,
    audit: () => auditData(program, folder),
    move: (id: string, to: string) => outcomeOf(moveInstance(program, folder, machine, id, to).then((step) => step.to)),
    reset: (id: string) => outcomeOf(resetInstance(program, folder, machine, id).then((step) => step.to)),
  };
}

test("the audit reports the state rules that stored data breaks", async () => {
  const rules = `${HELD}
    small: sum(taken.values) < 9
    steady: taken.len == old(taken.len)
    cached: cache.len == taken.len`;
  const { audit } = await upgraded("taken.a = 1", rules);
  const message = expect.stringMatching(/^rule 'held_iff_taken' is broken for id = "a"/);
  expect(await audit()).toMatchObject([{ kind: "rule", subject: "held_iff_taken", examples: ["a"], message }]);
});

test("a migration that would break a rule is refused, and leaves no trace", async () => {
  const { folder, machine, move, reset, audit } = await upgraded('taken.a = 1  transition("a", "held")', HELD);
  for (const refused of [move("a", "done"), reset("a"), move("new", "held")]) {
    expect(await refused).toMatch(/^raises rule: .*'held_iff_taken'.*unchanged$/);
  }
  expect([await move("b", "done"), await audit()]).toEqual(["done", []]);
  const view = await viewData(folder);
  expect(view.latestSteps(machine, 9).map(({ id }) => id)).toEqual(["b", "a"]);
  view.close();
});

test("data that breaks a rule twice can be repaired one instance at a time, but not broken further", async () => {
  const { move, reset, audit } = await upgraded('taken.a = 1  transition("b", "held")', HELD);
  expect(await move("c", "held")).toMatch(/^raises rule: .*id = "c"/);
  expect([await move("a", "held"), (await audit()).length]).toEqual(["held", 1]);
  expect([await reset("b"), await audit()]).toEqual(["free", []]);
});

test("a rule with too many cases is not called broken, and is not risked", async () => {
  const rule = 'one_done: forall a, b: a == b || get_status(a) != "done" || get_status(b) != "done"';
  const { move, audit } = await upgraded('for id in range(0, 2001) { transition(id, "held") }', rule);
  expect(await audit()).toMatchObject([{ kind: "unchecked_rule", subject: "one_done" }]);
  expect(await move("1", "done")).toMatch(/^raises rule: .*cannot be evaluated/);
});
