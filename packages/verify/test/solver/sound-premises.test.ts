/** Each way in which a proof could assume, or accept from the solver, more than is true. */
import { describe, expect, test } from "vitest";
import { A, B, conserving, expectNoProof, NATURAL, rule, storing } from "./programs";
import { app, expectFailed, expectProven, expectUnproven, rulesOf, solve, solver } from "./support";

async function checksOf(source: string) {
  const { findings } = await solve(source);
  return findings
    .filter(({ property }) => property === "invariant" || property === "guard")
    .map(({ verdict }) => verdict);
}

test("a rule holds only if it gives true without raising", async () => {
  const source = (claim: string) => app([A], rule(`forall k: ${claim}`), "on f(k: String) { a.set(k, 1) }");
  await expectProven(source("!a.has(k) || a.get(k) > 0"));
  await expectFailed(source("a.get(k) > 0 || !a.has(k)"));
  await expectFailed(source("(a.get(k) ?? true)"));
});

test("the base case is empty storage, before any hook", async () => {
  const { calls, test: pasted } = await expectFailed(app([A], rule("a.len > 0"), 'on init() { a.set("k", 1) }'));
  expect([calls, pasted]).toEqual([[], undefined]);
  await expectFailed(app([A], "state s { new -> done }", rule('forall k: get_status(k) == "done"')));
});

describe("only what ends up proven is assumed", () => {
  const COPY = "on copy(k: String) { a.set(k, b.get(k) ?? 0) }";

  test("a rule that fails takes those that leaned on it along", async () => {
    const source = (guard: string) =>
      app(
        [A, B],
        NATURAL,
        "prove { helper: forall k: (b.get(k) ?? 0) >= 0 }",
        COPY,
        `on put(k: String, n: Int) { ${guard}\n b.set(k, n) }`,
      );
    await expectFailed(source(""));
    expect((await rulesOf(source("require n >= 0 else no"))).r).toMatchObject({
      verdict: "proven",
      assumes: expect.arrayContaining(["the rule `helper`"]),
    });
  });

  test("a rule that is false from the start proves nothing", () =>
    expectFailed(app([A], NATURAL, "prove { absurd: a.len < 0 }", 'on f() { a.set("k", -1) }')));

  test("no rule is assumed in the middle of a transaction, nor a step rule at all", async () => {
    await expectFailed(
      app(
        [A, B],
        NATURAL,
        "prove { helper: forall k: (b.get(k) ?? 0) >= 0 }",
        COPY,
        "on f(k: String) { b.set(k, -1)\n copy(k)\n b.set(k, 0) }",
      ),
    );
    await expectFailed(
      app(
        [A, B],
        NATURAL,
        "prove { step: forall k: old(b.get(k) ?? 0) >= 0 except [put, copy] }",
        COPY,
        "on put(k: String) { b.set(k, -1) }",
      ),
    );
  });

  test("a loop's lemma does not prove itself", () =>
    expectFailed(conserving('on f(n: Int) { _add("x", 1)\n for i in range(0, n) { _add("y", 0) } }')));
});

describe("an invariant is a check on writes", () => {
  const source = (invariant: string, ...more: string[]) =>
    app(
      [A, B, `invariant ${invariant}`],
      rule('(a.get("k") ?? 0) < 9'),
      'on put(k: String, n: Int) { b.set(k, n) }\non f(k: String) { require b.has(k) else no\n a.set("k", b.get(k)) }',
      ...more,
    );

  test("it is a fact where it says only what the entry is", () => expectProven(source("b < 9")));
  test("not where it reads what the write replaces", () => expectFailed(source("b > (b.get(key) ?? 0)")));
  test("nor where it reads the size", () =>
    expectFailed(source("b < 9 || b.size == 2", "on drop(k: String) { b.set(k, 0) }")));
  test("nor `value` across two slots", () =>
    expectNoProof(
      source("value < 9 || (a == () && b != ())")
        .replace('a.set("k", b.get(k))', 'a.set("j", b.get(k))\n a.set("k", 1)')
        .replace('(a.get("k") ?? 0) < 9', "forall k: (b.get(k) ?? 0) < 9"),
    ));
  test("a return inside it does not leave the handler", () =>
    expectProven(
      app(
        [A, B, "invariant if b > 0 { return true } else { false }"],
        rule("forall k: a.has(k) == b.has(k)"),
        "on f(k: String) { a.set(k, 1)\n b.set(k, 1) }",
      ),
    ));
  test("and never at an absent key", () =>
    expectFailed(app([A, B, "invariant b > 0"], NATURAL, "on f(k: String) { a.set(k, (b.get(k) ?? 0) - 1) }")));
});

describe("code that is not followed", () => {
  test.each([
    ["a lambda", "let _ = [k] |> map(x => a.delete(x))", /`map` \(app.cell:\d+\), which is not modelled/],
    ["a lambda that is passed on", "_apply(x => a.delete(x), k)", /a call of a lambda/],
    ["recursion", "_down(k, 9)", /recursion/],
    ["a long loop", "let i = 0\n while i < 99 { i += 1\n if i == 50 { a.delete(k) } }", /a loop of unknown length/],
  ])("%s makes arbitrary all that it may write", async (_, body, reason) => {
    const source = app(
      [A],
      rule("a.len >= old(a.len)"),
      "on put(k: String) { a.set(k, 1) }",
      `on f(k: String) { ${body} }`,
      "on _apply(g: Map, k: String) { g(k) }",
      "on _down(k: String, n: Int) { if n <= 0 { return a.delete(k) }\n _down(k, n - 1) }",
    );
    const { r } = await rulesOf(source);
    expect(r.verdict === "failed" || (r.verdict === "unproven" && reason.test(r.message)), r.message).toBe(true);
  });

  test("its writes keep their doubt, and so do those of a private handler", async () => {
    const source = (...sections: string[]) => app([A, B, "invariant (a ?? 0) <= (b ?? 0)"], ...sections);
    const SAFE = "require n <= (b.get(k) ?? 0) - (a.get(k) ?? 0) else no\n";
    const ADD = "a.set(k, (a.get(k) ?? 0) + n)";
    expect(await checksOf(source(`on f(k: String, n: Int) { ${SAFE} ${ADD} }`))).toEqual(["proven"]);
    expect(
      await checksOf(source(`on f(k: String, n: Int) { ${SAFE} _g(k, n) }`, `on _g(k: String, n: Int) { ${ADD} }`)),
    ).toEqual(["note"]);
    expect(await checksOf(source(`on f(k: String, n: Int) { ${SAFE} let _ = [1, 2] |> map(x => ${ADD}) }`))).toEqual([
      "note",
    ]);
    expect(
      await checksOf(source(`on f(k: String, n: Int, m: Int) { ${SAFE} for i in range(0, m) { ${ADD} } }`)),
    ).toEqual(["note"]);
  });

  test("Float arithmetic is named", () =>
    expectUnproven(
      storing("x: Float", 'require x > 1.0 else no\n a.set("k", floor(x * x))'),
      /in `App.f` it depends on .*not modelled/,
    ));
});

describe("what a restart or another node changes", () => {
  const SAME = rule("forall k: a.has(k) == e.has(k)");
  const BOTH = "on f(k: String) { a.set(k, 1)\n e.set(k, 1) }";
  const EPHEMERAL = "e: Map<String, Int> [ephemeral]";

  test("is never proven about", async () => {
    await expectUnproven(app([A, EPHEMERAL], SAME, BOTH), /a restart empties `e`/);
    await expectUnproven(
      app([EPHEMERAL], "state s { new -> done }", rule('forall k: get_status(k) == "new" || e.has(k)')),
      /a restart empties/,
    );
    await expectUnproven(app([A], NATURAL, "scale { shard: a  consistency: eventual }"), /replicated/);
    await expectProven(app([EPHEMERAL], rule("forall k: (e.get(k) ?? 1) == 1"), "on f(k: String) { e.set(k, 1) }"));
  });

  test("however the rule reads a replicated slot", async () => {
    const shared = `cell Shared { memory { ${B} [persistent] }\n scale { shard: b  consistency: eventual } }`;
    for (const claim of ["Shared.b.len == old(Shared.b.len)", "all([1], n => Shared.b.len == 0) || true"])
      await expectUnproven(app([A], rule(claim)) + shared, /`b` is replicated/);
  });

  test("nor assumed of what a handler reads from one", async () => {
    const source = (scale: string) =>
      app([A, B], NATURAL, "prove { empty: b.len == 0 }", scale, 'on f() { a.set("k", -b.len) }');
    await expectProven(source(""));
    await expectNoProof(source("scale { shard: b  consistency: eventual }"));
  });

  test("nor assumed across lifetimes", async () => {
    const READ = "on g(k: String) { if a.has(k) && !e.has(k) { b.set(k, 1) } }";
    await expectNoProof(
      app([A, B, EPHEMERAL], "prove { same: forall k: a.has(k) == e.has(k) }", rule("b.len == 0"), BOTH, READ),
    );
    await expectNoProof(app([A, B, EPHEMERAL, "invariant a == () || e != ()"], rule("b.len == 0"), READ));
  });
});

test("a proof says that it assumes clean data and no other writer", async () => {
  const { r } = await rulesOf(storing("", 'a.set("k", 1)'));
  expect(r.assumes).toEqual(["a clean `soma data audit`, and no other writer"]);
});

describe("only a clean unsat is a proof", () => {
  const SOURCE = storing("k: String", "a.set(k, (a.get(k) ?? 0) + 1)");

  test.each([
    ["an error before it", '(error "line 1: unknown constant")\nunsat', /the solver failed \(\(error/],
    ["an unsupported command", "unsupported\nunsat", /the solver failed/],
    ["unknown", "unknown", /gave up/],
    ["silence", "", /gave no answer/],
    ["a solver that cannot load", new Error("Cannot find module"), /the solver failed \(Cannot find module\)/],
  ])("not %s", async (_, output, reason) => {
    const evaluate = () => (output instanceof Error ? Promise.reject(output) : Promise.resolve(output));
    expect((await rulesOf(SOURCE, "", { solver: { evaluate } })).r).toMatchObject({
      verdict: "unproven",
      message: expect.stringMatching(reason),
    });
  });

  test("nor a question that uses up its limit", () =>
    expectUnproven(
      storing(
        "x: Int, y: Int, z: Int",
        'require x > 0 && y > 0 && z > 0 else no\n if x*x*x + y*y*y == z*z*z { a.set("k", -1) }',
      ),
      /gave up/,
    ));

  test("and a run is a counterexample only once it has been replayed", async () => {
    const broken = storing("", 'a.set("k", -1)');
    for (const replay of [undefined, async () => undefined])
      expect((await rulesOf(broken, "", { replay })).r.verdict).toBe("unproven");
  });

  test("no text of the program reaches the solver", async () => {
    const scripts: string[] = [];
    const evaluate = (script: string) => {
      scripts.push(script);
      return solver.evaluate(script);
    };
    const hostile = '"secret|) (assert false) (\\" {{ \\u{7}"';
    const source = app(
      ["secret: Map<String, Int>"],
      rule(`!secret.has(${hostile})`),
      "on secret_put(secret_key: String) { secret.set(secret_key, 1) }",
    );
    expect((await rulesOf(source, "", { solver: { evaluate } })).r.counterexample).toMatchObject({
      calls: [{ args: ['secret|) (assert false) (" { \u0007'] }],
    });
    expect(scripts.join()).not.toContain("secret");
    await expectFailed(source);
  });
});
