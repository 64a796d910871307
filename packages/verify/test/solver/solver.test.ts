/** The second try at writes and guards, what the search can script, and the solver as a port. */
import { replay } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import type { Progress, Replay } from "../../src";
import { z3 } from "../../src/z3";
import { A, NATURAL } from "./programs";
import { app, expectFailed, expectProven, rulesOf, solve, solver } from "./support";

const LOAN = "cell type Loan { variants { Loan { due: Int, paid: Int } } }\n";

describe("what intervals leave open", () => {
  const SUBJECTS: Record<string, (check: string) => string> = {
    "a relation": (check) =>
      app(
        [A, "invariant a >= 0"],
        `on f(k: String, n: Int) { let had = a[k] ?? 0\n require n ${check} had else no\n a[k] = had - n }`,
      ),
    "an invariant between slots": (check) =>
      app(
        [A, "b: Map<String, Int>", "invariant (a ?? 0) <= (b ?? 0)"],
        `on f(k: String, n: Int) { require n ${check} (b[k] ?? 0) - (a[k] ?? 0) else no\n a[k] = (a[k] ?? 0) + n }`,
      ),
    "a record's field": (check) =>
      LOAN +
      app(
        ["loans: Map<String, Loan>", "invariant loans.paid <= loans.due"],
        `on f(k: String, n: Int) { require n ${check} loans[k].due - loans[k].paid else no\n loans[k].paid += n }`,
      ),
    "an invariant over status": (check) =>
      app(
        [A, 'invariant status != "paid" || (a ?? 0) <= 0'],
        "state s { open -> paid }",
        `on f(k: String, n: Int) { require (a[k] ?? 0) + n ${check} n else no\n transition(k, "paid") }`,
      ),
    "a guard": (check) =>
      app(
        [A],
        "state s { open -> paid { guard { n < m + 1 } } }",
        `on f(k: String, n: Int, m: Int) { require n ${check} m else no\n transition(k, "paid") }`,
      ),
    "a write that leans on a rule": (check) =>
      app(
        [A, "b: Map<String, Int>", "invariant b >= 0"],
        NATURAL,
        `on put(k: String, n: Int) { require 0 ${check} n else no\n a[k] = n }`,
        "on f(k: String) { b[k] = a[k] ?? 0 }",
      ),
  };

  async function isProven(source: string, options = {}) {
    const { findings } = await solve(source, "", options);
    const checks = findings.filter(({ property }) => property === "invariant" || property === "guard");
    return checks.length > 0 && checks.every(({ verdict }) => verdict === "proven");
  }

  test.each(Object.entries(SUBJECTS))("%s is proven by the solver, unless it can fail", async (_, source) => {
    const verdicts = [
      await isProven(source("<="), { solver: false }),
      await isProven(source("<=")),
      await isProven(source("!=")),
    ];
    expect(verdicts).toEqual([false, true, false]);
  });
});

test("a sum is bounded by what holds of every entry", async () => {
  const source = (claim: string) =>
    app([A, "invariant a >= 0"], `prove { r: ${claim} }`, "on f(k: String, n: Int) { a[k] = n }");
  await expectProven(source("forall j, k: j == k || (a[j] ?? 0) + (a[k] ?? 0) <= sum(a.values)"));
  await expectFailed(source("forall j, k: (a[j] ?? 0) + (a[k] ?? 0) <= sum(a.values)"));
});

describe("a counterexample supplies", () => {
  test.each([
    ["a record", "l: Loan", "l.paid > l.due + 20", /Loan \{ due: -?\d+, paid: -?\d+ \}/],
    ["a List of records", "ls: List<Loan>", "len(ls) == 2 && ls[1].due == 7", /\[Loan .*, Loan \{ due: 7, /],
    ["a Map", "m: Map", 'm.kind == "gift" && m.n == 3', /map\("kind", "gift", "n", 3\)/],
    ["JSON", "s: String", "from_json(s).n == 3", /"\{\{\\"n\\":3\}\}"/],
    ["a long String", "s: String", "len(s) == 3", /"aaa"/],
    ["a huge Int", "n: Int", "n == 100000000000000000000", /\(100000000000000000000\)/],
    ["an approval", "", 'approve("sure?")', /approve gives true/],
    ["a model's reply", "", 'think("?") == "yes"', /the model replies "yes"/],
    ["a model's JSON", "", 'think_json("?").n == 2', /the model replies map\("n", 2\)/],
    ["an HTTP reply", "", 'http_get("http://localhost/rate").rate == -2', /http_get gives map\("rate", -2\)/],
    ["a draw", "", "random(9) == 4", /random gives 4/],
    ["the time", "", "now() == 12345", /now\(\) gives 12345/],
  ])("%s", async (_, parameters, condition, step) => {
    const counterexample = await expectFailed(
      LOAN + app([A], NATURAL, `on f(${parameters}) { if ${condition} { a["k"] = -1 } }`),
    );
    expect(counterexample).toMatchObject({ steps: [expect.stringMatching(step)], test: expect.any(String) });
  });
});

test("a run that is found after a false alarm has no call to spare", async () => {
  let replays = 0;
  const doubting: Replay = async (...run) => (replays++ === 0 ? undefined : replay(...run));
  const { r } = await rulesOf(app([A], NATURAL, "on f(k: String, n: Int) { a[k] = n }"), "", { replay: doubting });
  expect(r.counterexample).toMatchObject({ calls: [{ args: [expect.any(String), -1] }] });
});

describe("as a port", () => {
  const SOURCE = app([A], NATURAL, "on f(k: String, n: Int) { a[k] = n }");

  test("it is asked nothing when there is nothing to prove", async () => {
    const scripts: string[] = [];
    const evaluate = async (script: string) => String(scripts.push(script));
    await solve(app([A, "invariant a >= 0"], "on f(k: String) { a[k] = 1 }"), "", { solver: { evaluate } });
    expect(scripts).toEqual([]);
  });

  test("progress is reported, and a signal stops the work", async () => {
    const seen: Progress[] = [];
    const controller = new AbortController();
    const onProgress = (progress: Progress) => seen.push(progress) === 2 && controller.abort(new Error("enough"));
    await expect(solve(SOURCE, "", { onProgress, signal: controller.signal })).rejects.toThrow("enough");
    expect(seen.map(({ activity }) => activity)).toEqual([
      "proving r for f",
      "searching runs of length 1 that break r",
    ]);
  });

  test("Z3 answers on after an error", async () => {
    expect(await solver.evaluate("(assert false) (check-sat) (get-value (1))")).toMatch(/^unsat\n\(error /);
  });

  test("a Z3 that does not answer is given up on", async () => {
    const { r } = await rulesOf(SOURCE, "", { solver: z3({ patience: 1 }) });
    expect(r).toMatchObject({ verdict: "unproven", message: expect.stringContaining("Z3 gave no answer in 1 ms") });
  });
});
