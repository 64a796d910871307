/** Legal code that nobody would write by chance. Each program is run, to show that a proof of it would be false. */
import { openRuntime } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import { programOf } from "../support";
import { A, B } from "./programs";
import { app, expectFailed, rulesOf, solve } from "./support";

const C = "c: Map<String, Int>";
const NATURAL = 'prove { r: (a.get("k") ?? 0) >= 0 }';

/** `f` is refused by an invariant, so one of the findings about its writes is no proof. */
async function expectRefusal(source: string, ...args: unknown[]) {
  const runtime = await openRuntime(programOf(source));
  await expect(runtime.call("f", ...args)).rejects.toMatchObject({ kind: "invariant" });
  const checks = (await solve(source)).findings.filter(({ property }) => property === "invariant");
  expect(checks.filter(({ subject }) => subject === "f").map(({ verdict }) => verdict)).toContain("unproven");
}

/** `f` commits, and gives what it stored against the rule. */
async function expectBreach(source: string, ...args: unknown[]) {
  const runtime = await openRuntime(programOf(source));
  expect(await runtime.call("f", ...args)).toBe(-1);
  expect((await rulesOf(source)).r.verdict).not.toBe("proven");
}

describe("a lambda that `map` put in a Map may be called from anywhere", () => {
  const taking = (lambda: string, rest: string) => `on f(k: String) { let g = map(k, ${lambda})[k]\n${rest} }`;

  test("between a size check and a write", () =>
    expectRefusal(
      app(
        [A, "invariant a.size <= 1"],
        'on _add() { require len(a) < 1 else full\n a.set("x", 1) }',
        taking("x => _add()", 'require len(a) < 1 else full\n g(1)\n a.set("y", 1)'),
      ),
      "k",
    ));

  test("before a commit", () =>
    expectBreach(app([A], NATURAL, taking('x => a.set("k", -1)', 'a.set("k", 0)\n g(1)\n a.get("k")')), "k"));
});

describe("an invariant is one piece of code", () => {
  const STORE = 'on f(n: Int) { a.set("k", n) }';

  test("which a return ends with its answer", async () => {
    await expectFailed(app([A, "invariant if a < 0 { return true } else { true }"], NATURAL, STORE));
    await expectFailed(app([A, "invariant (if a < 0 { return true } else { true }) && a >= 0"], NATURAL, STORE));
  });

  test("in which one conjunct may assign what the next reads", () =>
    expectRefusal(
      app([A, "invariant (if true { value = -1\n true } else { true }) && value >= 0"], 'on f() { a.set("k", 1) }'),
    ));

  test("and which says nothing of a path that is not taken, whichever lambda it calls", () =>
    expectBreach(
      app(
        [A, B, C, "invariant b >= 0", "invariant all([a], [x => true][0])"],
        NATURAL,
        'on other() { let g = x => c.set("k", x)\n g(1) }',
        `on f(n: Int) {
          if n >= 0 { b.set("k", n)\n a.set("j", 1) }
          a.set("k", min(b.get("k") ?? 0, n))
          a.get("k")
        }`,
      ),
      -1,
    ));
});

test("a variant's field may be given twice", async () => {
  const record = "cell type Pair { variants { Pair { n: Int } } }\n";
  await expectFailed(record + app([A], NATURAL, 'on f() { a.set("k", Pair { n: 1, n: -1 }.n) }'));
});
