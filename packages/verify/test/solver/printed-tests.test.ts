/** The `cell test` of a counterexample, pasted into its program: it checks, and fails for its own rule alone. */
import { runTests } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import { programOf } from "../support";
import { A, B, NATURAL } from "./programs";
import { app, callsOf, expectFailed, failuresOfTest, rulesOf } from "./support";

const breaking = (parameters: string, condition: string, ...more: string[]) =>
  app([A], NATURAL, `on f(${parameters}) { if ${condition} { a["k"] = -1 } }`, ...more);

async function expectTest(source: string) {
  const { test: pasted } = await expectFailed(source);
  expect(pasted).toBeDefined();
  return pasted;
}

describe("whatever the program has named", () => {
  test.each([
    ["an argument", "m: Map", "m.n == 3"],
    ["an empty argument", "m: Map, l: List<Map>", "m != () && len(l) == 1 && l[0] != () && l[0].n == ()"],
    ["a reply", "", 'http_get("http://localhost/rate").rate == 2'],
  ])("a handler `map` does not build %s", async (_, parameters, condition) => {
    const others = 'cell P { on map() { fail("no") } }\ncell Q { on map(k: String, v: Any) { fail("no") } }\n';
    await expectTest(breaking(parameters, condition) + others);
  });

  test("the name of the test is free", async () => {
    const source = `${breaking("", "true")}cell AppRHolds { on g() { 1 } }\n`;
    const first = await expectTest(source);
    expect(first).toContain("cell test AppRHolds2 {");
    expect(callsOf((await rulesOf(`${source}${first}`)).r).test).toContain("cell test AppRHolds3 {");
  });

  test("also among the tests of one report", async () => {
    const source = app([A], "prove { is_low: a.len < 1  isLow: a.len <= 0 }", 'on f() { a["k"] = 1 }');
    const tests = Object.values(await rulesOf(source)).map((finding) => callsOf(finding).test);
    expect(await runTests(programOf(source + tests.join("\n")))).toMatchObject([{ passed: false }, { passed: false }]);
  });

  test("there is none if a mock would stand in for a handler, or a slot hides the cell", async () => {
    const namesake = "cell Dice { on random() { 1 } }\n";
    await expectTest(breaking("", "random(9) == 4") + namesake);
    expect((await expectFailed(breaking("", "Dice.random() + random(9) == 4") + namesake)).test).toBeUndefined();
    const hiding = "cell Other { memory { App: Map<String, Int> [persistent] } }\n";
    expect((await expectFailed(breaking("", "true") + hiding)).test).toBeUndefined();
  });
});

describe("when another rule breaks", () => {
  const OTHER = "prove { other: b.len == 0 }";

  test("in the same commit, the test goes by its own", async () => {
    const source = (value: number) => app([A, B], OTHER, NATURAL, `on f() { b["k"] = 1\n a["k"] = ${value} }`);
    const counterexample = await expectFailed(source(-1));
    expect(counterexample.test).toContain("rule 'r' is broken");
    expect(await failuresOfTest(source(1), counterexample)).toEqual([]);
  });

  test("in an earlier call or step, which a test would undo, there is none", async () => {
    const calls = ['on g() { b["k"] = 1 }', 'on f() { a["k"] = -b.len }'];
    const steps = ['on f() [task] { b["k"] = 1\n think("?")\n a["k"] = -1 }'];
    for (const handlers of [calls, steps])
      expect((await expectFailed(app([A, B], OTHER, NATURAL, ...handlers))).test).toBeUndefined();
  });
});

test("it fails on any day", async () => {
  const source = breaking("", "now() > 1700000000");
  const results = await runTests(programOf(source + (await expectTest(source))), { host: { now: () => 0 } });
  expect(results).toMatchObject([{ passed: false }]);
});

test("there is none if it would leave the outcome to chance", async () => {
  const { test: pasted } = await expectFailed(breaking("", "all([1], n => random(9) == 0)"));
  expect(pasted).toBeUndefined();
});
