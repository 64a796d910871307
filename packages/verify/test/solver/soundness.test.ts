/** Each way in which a proof could be false. Beside a program that must lose its proof stands one that keeps it. */
import { describe, expect, test } from "vitest";
import { app, expectFailed, expectProven, expectUnproven, rulesOf, solve, solver } from "./support";

const [A, B] = ["a: Map<String, Int>", "b: Map<String, Int>"];
const rule = (text: string) => `prove { r: ${text} }`;
const NATURAL = rule("forall k: (a.get(k) ?? 0) >= 0");
const CONSERVED = rule("sum(a.values) == old(sum(a.values)) except [mint]");
const MINT = "on mint(k: String, n: Int) { _add(k, n) }\non _add(k: String, n: Int) { a.set(k, (a.get(k) ?? 0) + n) }";

/** One handler, under a rule that it breaks by storing a negative number. */
const storing = (parameters: string, body: string) => app([A, B], NATURAL, `on f(${parameters}) {\n${body}\n}`);
const conserving = (...sections: string[]) => app([A], CONSERVED, MINT, ...sections);
const asAgent = (source: string) => source.replace("cell App", "cell agent App");

/** With nothing to replay on there is no search, which is slow and cannot give a proof. */
async function expectNoProof(source: string, manifest = "") {
  expect((await rulesOf(source, manifest, { replay: undefined })).r.verdict).not.toBe("proven");
}

async function checksOf(source: string) {
  const { findings } = await solve(source);
  return findings
    .filter(({ property }) => property === "invariant" || property === "guard")
    .map(({ verdict }) => verdict);
}

describe("a key is its text", () => {
  test('1 and "1" are one key, and an Int may be any String parameter', async () => {
    await expectFailed(storing("", 'b.set(1, -1)\n a.set("k", b.get("1") ?? 0)'));
    await expectFailed(storing("n: Int, s: String", "b.set(s, 1)\n b.set(n, -1)\n a.set(s, b.get(s))"));
    await expectProven(storing("n: Int", 'b.set(n, 1)\n b.set(n + 1, -1)\n b.set("01", -1)\n a.set("", b.get(n))'));
  });

  test("the empty String is ordinary, and another value may be any key", async () => {
    await expectFailed(storing("s: String", 'b.set("", 1)\n b.set(s, -1)\n a.set(s, b.get(""))'));
    await expectNoProof(storing("", 'b.set("1.0", 1)\n b.set(1.0, -1)\n a.set("k", b.get("1.0"))'));
    await expectFailed(storing("", 'b.set(true, -1)\n a.set("k", b.get("true"))'));
  });
});

describe("built keys and positions may collide", () => {
  test("with each other, and with literals", async () => {
    const body = (other: string) =>
      `require x != y else same\n b.set("{x}:{y}", 1)\n b.set(${other}, -1)\n a.set(x, b.get("{x}:{y}"))`;
    await expectNoProof(storing("x: String, y: String", body('"{y}:{x}"')));
    await expectNoProof(storing("x: String, y: String", body('"p:q"')));
    await expectProven(storing("x: String, y: String", 'b.set("{x}:{y}", 1)\n a.set(x, b.get(x + ":" + y))'));
  });

  test("-1 is the last position, and a delete shifts", async () => {
    const list = (body: string) => app([A, "log: List<Int>"], NATURAL, `on f() { log.push(1)\n ${body} }`);
    await expectFailed(list('log.set(0, 1)\n log.set(-1, -1)\n a.set("k", log[0])'));
    await expectFailed(list('log.push(-1)\n log.set(0, 1)\n log.delete(0)\n a.set("k", log[0])'));
    await expectProven(
      app(["log: List<Int>"], rule("sum(log.values) == 2 * log.len"), "on f() { log.push(1)\n log.push(3) }"),
    );
  });
});

describe("absent is not 0", () => {
  test("ordering an absent entry raises, which breaks a rule and stops a handler", async () => {
    expect((await expectFailed(app([A], rule('a.get("k") >= 0')))).calls).toEqual([]);
    await expectProven(
      app(
        [A, B],
        rule("forall k: !a.has(k) || b.has(k)"),
        "on f(k: String) { a.set(k, b.get(k) + 1) }\non g(k: String) { b.set(k, 0) }",
      ),
    );
  });

  test("an untyped slot can hold ()", async () => {
    const source = (type: string) =>
      app([`u: ${type}`], rule("forall k: !u.has(k) || u.get(k) != ()"), "on f(k: String, v: Any) { u.set(k, v) }");
    await expectFailed(source("Map"));
    await expectProven(source("Map<String, List>"));
  });
});

describe("arbitrary means of any type", () => {
  const between = (value: string) => `if ${value} > 0 && ${value} < 1 { a.set("k", -1) }`;
  const TYPES = "cell type Line { variants { Line { n: Int } } }\n";

  test.each([
    ["v: Any", "v"],
    ["v: BigInt", "v"],
    ["v: Map", "v.n"],
    ["v: Float", "v"],
    ["v: Any", "(Tagged { n: v }).n"],
    ["v: String", "from_json(v)"],
  ])("%s, as %s, may lie between 0 and 1", (parameters, value) => expectNoProof(storing(parameters, between(value))));

  test.each([
    ["v: Int", "v"],
    ["v: Line", "v.n"],
    ["v: List<Int>", "v[0]"],
  ])("%s, as %s, is an Int", (parameters, value) => expectProven(TYPES + storing(parameters, between(value))));

  test("NaN fails every comparison, a face converts nothing, and a Map may be ()", async () => {
    await expectNoProof(storing("v: Float", 'if !(v < 0) && !(v >= 0) { a.set("k", -1) }'));
    await expectNoProof(
      app(
        [A],
        NATURAL,
        "face { signal g(v: Any) -> Int }",
        'on g(v: Any) { v }\non f(v: Any) { if type_of(g(v)) != "Int" { a.set("k", -1) } }',
      ),
    );
    await expectNoProof(storing("v: Map", 'if v == () { a.set("k", -1) }'));
    await expectUnproven(
      app(["u: Map"], rule("sum(u.values) == old(sum(u.values))"), "on f(k: String) { u.set(k, 0) }"),
      /`sum`/,
    );
  });

  test("a List that holds NaN differs from itself", () =>
    expectNoProof(storing("v: List", 'if v != v { a.set("k", -1) }')));
});

describe("division", () => {
  const rounding = (expression: string, expected: number) =>
    storing(
      "x: Int, y: Int",
      `require x == -7 && (y == 2 || y == -2) else other\n if y == 2 && ${expression} != ${expected} { a.set("k", -1) }`,
    );

  test.each([
    ["idiv(x, y)", -3],
    ["idiv(x, -y)", 3],
    ["x % y", -1],
    ["-x % -y", 1],
    ["floor_div(x, y)", -4],
    ["floor_div(-x, -y)", -4],
    ["mod(x, y)", 1],
    ["mod(-x, -y)", -1],
    ["(x - 1) / y", -4],
  ])("%s is %i", async (expression, expected) => {
    await expectProven(rounding(expression, expected));
    await expectFailed(rounding(expression, expected + 1));
  });

  test("an inexact quotient is a Float, and zero raises", async () => {
    await expectFailed(storing("x: Int", 'if type_of(x / 2) == "Float" { a.set("k", -1) }'));
    await expectFailed(app([A], rule("idiv(0, a.len) == 0")));
  });
});

describe("a try", () => {
  test("can fail at any operation, here for a reserved key", () =>
    expectUnproven(
      conserving('on f(k: String) { _add("x", -1)\n let _ = try { _add(k, 1) } }'),
      /`App.f\(.*would break it/,
    ));

  test("undoes its writes, but not its assignments", async () => {
    await expectProven(conserving('on f(k: String) { let _ = try { _add(k, 1)\n fail("no") } }'));
    await expectFailed(storing("", 'let n = 1\n let _ = try { n = -1\n fail("no")\n n = 1 }\n a.set("k", n)'));
  });

  test("can fail right after an inner one has assigned", () =>
    expectNoProof(
      storing("k: String", 'let n = 1\n let _ = try { let _ = try { n = -1 }\n b.set(k, 1)\n n = 1 }\n a.set("k", n)'),
    ));

  test("commits on return, and so does an error-shaped result", async () => {
    await expectFailed(conserving('on f(k: String) { let _ = try { _add(k, 1)\n return 1 }\n fail("no") }'));
    await expectFailed(conserving('on f(k: String) { _add(k, 1)\n return map("error", "no") }'));
  });

  test("a fact holds only on the path that learnt it", () =>
    expectFailed(storing("n: Int", 'let _ = try { require n >= 0 else no }\n a.set("k", n)')));
});

test("next_id is not a fresh key", async () => {
  const source = (guard: string) =>
    app(
      [A],
      rule("forall k: !old(a.has(k)) || a.get(k) == old(a.get(k))"),
      "on claim(k: String) { require !a.has(k) else taken\n a.set(k, 1) }",
      `on f() { let id = next_id()\n ${guard}\n a.set(id, 2) }`,
    );
  expect((await expectFailed(source(""))).steps).toEqual(['App.claim("1")', "App.f()"]);
  await expectProven(source("require !a.has(id) else taken"));
});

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

describe("except", () => {
  const routing = (route: string) =>
    conserving(`on request(method: String, path: String, body: String) { ${route} }`, 'on _via() { mint("k", 1) }');

  test("binds any other handler or listener that calls a listed one", async () => {
    await expectFailed(conserving('on promote() { mint("k", 1) }'));
    await expectFailed(conserving('on announce() { emit mint("k", 1) }'));
    await expectFailed(
      conserving(
        'on request(method: String, path: String, body: String) { mint("k", 1) }',
        'on proxy() { request("", "", "") }',
      ),
    );
  });

  test("exempts the router on the paths where its own body calls one", async () => {
    await expectProven(routing('if path == "/mint" { App.mint("k", 1) }'));
    await expectFailed(routing("_via()"));
    await expectFailed(routing('if path == "/mint" { mint("k", 1) } else { _add("k", 1) }'));
  });

  test("goes by the handler, not by its name", () =>
    expectFailed(`${conserving()}cell Other { on mint() { App._add("k", 1) } }`));
});

describe("tools, votes and delegates run inside their caller", () => {
  const TOOL = 'face { tool _t(k: String) "A tool" }';

  test("any number of times, so step rules do not compose", async () => {
    const source = asAgent(
      app(
        [A],
        rule("sum(a.values) <= old(sum(a.values)) + 1"),
        TOOL,
        "on _t(k: String) { a.set(k, (a.get(k) ?? 0) + 1) }",
        'on f() { think("go") }',
      ),
    );
    expect((await expectFailed(source)).steps[0]).toMatch(/calls _t.*calls _t/);
  });

  test("while a rule may be broken", async () => {
    const source = (around: string) =>
      asAgent(
        app(
          [A, B],
          NATURAL,
          "prove { helper: forall k: (b.get(k) ?? 0) >= 0 }",
          TOOL,
          "on _t(k: String) { a.set(k, b.get(k) ?? 0) }",
          `on f(k: String) { b.set(k, ${around})\n think("go")\n b.set(k, 0) }`,
        ),
      );
    await expectFailed(source("-1"));
    await expectProven(source("1"));
  });

  test("and make arbitrary what they write", async () => {
    const stale = (between: string, ...more: string[]) =>
      conserving(
        'on _t(k: String) { _add(k, 1)\n _add("house", -1) }',
        `on f(k: String, name: String) { let n = a.get(k) ?? 0\n ${between}\n a.set(k, n) }`,
        ...more,
      );
    await expectFailed(asAgent(stale('think("go")', TOOL)));
    await expectFailed(stale("vote(_t, k, 3)"));
    await expectUnproven(stale('delegate("App", name, k)'), /a `delegate` with a computed name/);
    await expectProven(stale('think("go")'));
  });

  test("a horde's last step includes on_result", async () => {
    const source = (result: string) =>
      app(
        [A],
        rule("sum(a.values) <= old(sum(a.values)) + 1"),
        "on _work(k: String) { a.set(k, (a.get(k) ?? 0) + 1) }",
        `on _done(result: Any) { a.set("n", (a.get("n") ?? 0) + ${result}) }`,
        'on f() { horde(App._work, ["k"], map("on_result", "_done")) }',
      );
    await expectNoProof(source("1"));
    await expectProven(source("0"));
  });

  test("a horde's callback is one commit, even if it is a task", async () => {
    const source = (start: string) =>
      app(
        [A],
        rule("sum(a.values) <= old(sum(a.values)) + 1"),
        'on _add() { a.set("n", (a.get("n") ?? 0) + 1) }',
        'on twice(id: String) [task] { _add()\n think("?")\n _add() }',
        `on _work(k: String) { }  on f() { ${start} }`,
      );
    await expectNoProof(source('horde(_work, ["k"], map("on_done", "twice"))'));
    await expectProven(source('horde(twice, ["k"])'));
  });

  test("a peer's event runs all its listeners in one commit", async () => {
    const source = `${app([A], rule("sum(a.values) <= old(sum(a.values)) + 1"), 'on paid() { a.set("k", (a.get("k") ?? 0) + 1) }')}cell Other { on paid() { App.paid() } }`;
    await expectProven(source);
    await expectNoProof(source, '[bus]\naccept = ["paid"]');
  });
});

describe("at a task's boundary", () => {
  const PAY = '{ _add(k, -1)\n think("ok?")\n _add("house", 1) }';

  test("the rules must hold, but only if the task is the entry point", async () => {
    await expectFailed(conserving(`on pay(k: String) [task] ${PAY}`));
    await expectProven(conserving(`on _pay(k: String) [task] ${PAY}`, "on pay(k: String) { _pay(k) }"));
    await expectFailed(conserving(`on _pay(k: String) ${PAY}`, "on pay(k: String) [task] { _pay(k) }"));
  });

  test("the variables stay and the state rules are assumed", () =>
    expectProven(
      app(
        [A],
        NATURAL,
        'on f(k: String, n: Int) [task] { require n > 0 else no\n think("ok?")\n a.set(k, (a.get(k) ?? 0) + n) }',
      ),
    ));

  test("an open savepoint moves there", () =>
    expectFailed(
      storing("", 'let _ = try { b.set("k", -1)\n think("ok?")\n fail("no") }\n a.set("k", b.get("k") ?? 0)')
        .replace("on f()", "on f() [task]")
        .replace("let _", 'b.set("k", 0)\n let _'),
    ));

  test("also inside a lambda, a loop or a require's detail", async () => {
    await expectNoProof(
      conserving('on f(k: String) [task] { _add(k, -1)\n let _ = [1] |> map(n => think("ok?"))\n _add(k, 1) }'),
    );
    await expectFailed(
      conserving('on f(k: String, n: Int) [task] { _add(k, -1)\n for i in range(0, n) { think("ok?") }\n _add(k, 1) }'),
    );
    await expectFailed(
      conserving('on f(k: String) [task] { _add(k, -1)\n require false else no """{think("why?")}""" }'),
    );
  });

  test("a voter is a task of its own", () =>
    expectNoProof(conserving(`on _voter(k: String) ${PAY}`, "on f(k: String) [task] { vote(_voter, k, 3) }")));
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

  test("nor assumed", async () => {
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
