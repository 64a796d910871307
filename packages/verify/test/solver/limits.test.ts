/** Each limit of the solver at its edge. Past one, a rule is unproven: never proven, and never failed. */
import { expect, test } from "vitest";
import { A, asAgent, expectNoProof, NATURAL, rule, storing } from "./programs";
import { app, expectFailed, expectProven, expectUnproven } from "./support";

const LOOP = /a loop of unknown length/;
const counting = (loop: string, result: string) =>
  storing("n: Int", `let m = 0\n ${loop} { m += 1 }\n a["k"] = ${result}`);

test("a loop is unrolled for 16 known rounds, or a bound of 8", async () => {
  await expectProven(counting("for i in range(0, 16)", "16 - m"));
  await expectUnproven(counting("for i in range(0, 17)", "17 - m"), LOOP);
  await expectProven(counting("for [loop_bound(8)] i in range(0, n)", "8 - m"));
  await expectUnproven(counting("for [loop_bound(9)] i in range(0, n)", "9 - m"), LOOP);
});

test("the rounds past 4,000 statements are no longer followed, but still count", async () => {
  const loops = "let m = 0\n for i in range(0, 16) { for j in range(0, 16) { for k in range(0, 16) { m += 1 } } }";
  await expectNoProof(storing("", `${loops}\n a["k"] = 4095 - m`));
  await expectProven(storing("", `${loops}\n a["k"] = 1`));
});

test("branches are merged, and calls that multiply are cut short", async () => {
  const branches = Array.from({ length: 40 }, (_, at) => `if n > ${at} { m += 1 }`).join("\n");
  await expectProven(app([A], NATURAL, `on f(n: Int) { let m = 0\n ${branches}\n a["k"] = m }`));
  const doubling = Array.from({ length: 40 }, (_, at) => `on _g${at}() { _g${at + 1}()\n _g${at + 1}() }`);
  await expectProven(app([A], NATURAL, 'on f() { _g0()\n a["k"] = 1 }', ...doubling, "on _g40() { 1 }"));
});

test("a product is modelled up to 32 unknown factors, and a constant up to 2^256", async () => {
  const squaring = (start: string, times: number) =>
    storing("n: Int", `require n == 2 else no\n let m = ${start}\n ${"m = m * m\n".repeat(times)} a["k"] = m - 1`);
  await expectProven(squaring("n", 5));
  await expectProven(squaring("2", 9));
  for (const source of [squaring("n", 6), squaring("2", 10)]) await expectUnproven(source, /a product this large/);
});

test("a bug that needs more than six calls is unproven, with the state that would show it", async () => {
  const source = (limit: number) => app([A], rule(`(a["n"] ?? 0) < ${limit}`), 'on f() { a["n"] = (a["n"] ?? 0) + 1 }');
  expect((await expectFailed(source(6))).calls).toHaveLength(6);
  await expectUnproven(
    source(7),
    /`App.f\(\)` would break it from a state in which a\["n"\] is 6. No run of up to 6 calls/,
  );
});

test("a search goes round a loop 3 times, and lets the model call 2 tools", async () => {
  await expectFailed(counting("for i in range(0, n)", "2 - m"));
  await expectUnproven(counting("for i in range(0, n)", "3 - m"), LOOP);
  const thinking = (limit: number) =>
    asAgent(
      app(
        [A],
        rule(`(a["n"] ?? 0) < old(a["n"] ?? 0) + ${limit}`),
        'face { tool _t() "A tool" }',
        'on _t() { a["n"] = (a["n"] ?? 0) + 1 }\non f() { think("go") }',
      ),
    );
  await expectFailed(thinking(2));
  await expectUnproven(thinking(3), /the model's use of tools/);
});

test("a rule with too many variables for the runtime to evaluate has not thereby failed", async () => {
  const variables = [..."stuvwxyz"];
  const claim = `forall ${variables.join(", ")}: ${variables.map((each) => `(a[${each}] ?? 0)`).join(" + ")} >= 0`;
  await expectUnproven(app([A], rule(claim), 'on f() { a["k"] = -1 }'), /would break it/);
});
