/** Each way in which a commit can come about, and what `except` lets off. */
import { runTests } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import { programOf } from "../support";
import { A, asAgent, B, conserving, expectNoProof, NATURAL, rule, storing } from "./programs";
import { app, expectFailed, expectProven, expectUnproven, rulesOf } from "./support";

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
});

describe("a horde", () => {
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

  test.each([
    ["_work", 1, 0, true],
    ["_work", 0, 1, false],
    ["_done", 0, 1, true],
    ["_done", 1, 0, false],
    ["_done", 1, -1, false],
    ["_work, _done", 1, 1, true],
    ["f", 1, -1, true],
  ])(
    "under except [%s], whose target adds %i and on_result %i: the proof and the runtime agree",
    async (listed, work, done, holds) => {
      const source = app(
        [A],
        rule(`sum(a.values) == old(sum(a.values)) except [${listed}]`),
        `on _work(k: String) { a.set(k, (a.get(k) ?? 0) + ${work}) }`,
        `on _done(result: Any) { a.set("n", (a.get("n") ?? 0) + ${done}) }`,
        'on f() { horde(_work, ["k"], map("on_result", "_done")) }',
      );
      const checked = programOf(`${source}cell test T { rules { assert horde_status(f()).done == 1 } }`);
      const [{ passed }] = await runTests(checked, { host: { log: () => undefined } });
      expect([(await rulesOf(source)).r.verdict === "proven", passed]).toEqual([holds, holds]);
    },
  );
});

describe("a peer's event", () => {
  const ACCEPTED = '[peers]\noffice = "nats://127.0.0.1:4222"\n[bus]\naccept = ["paid"]';
  const adding = (except: string, ...sections: string[]) =>
    app(
      [A],
      rule(`sum(a.values) <= old(sum(a.values)) + 1 ${except}`),
      'on _add() { a.set("k", (a.get("k") ?? 0) + 1) }',
      ...sections,
    );
  const listener = (cell: string) => `cell ${cell} { on paid() { App._add() } }\n`;

  test("runs all its listeners in one commit", async () => {
    const source = adding("", "on paid() { _add() }") + listener("Other");
    await expectProven(source);
    await expectUnproven(source, /as a peer's event, in one commit with `Other.paid`, would break it/, "r", ACCEPTED);
  });

  test("even a lone listener that is a task", async () => {
    const source = adding("", 'on paid() [task] { _add()\n think("?")\n _add() }');
    await expectProven(source);
    await expectUnproven(source, /as a peer's event, which is one commit,/, "r", ACCEPTED);
  });

  test("and the first of several that is a task", () =>
    expectNoProof(adding("", 'on paid() [task] { _add()\n think("?") }') + listener("Other"), ACCEPTED));

  test("is admitted too if the program emits it", async () => {
    const source = adding("except [pay]", "on paid() { _add() }", "on pay() { emit paid() }") + listener("Other");
    await expectProven(source);
    await expectNoProof(source, '[peers]\noffice = "nats://127.0.0.1:4222"');
  });

  test("a listed listener lets off no other, whichever comes first", async () => {
    const own = adding("except [App.paid]", "on paid() { _add() }");
    await expectNoProof(own + listener("Second") + listener("Third"), ACCEPTED);
    await expectProven(own + listener("Second"), ACCEPTED);
    await expectProven(listener("First") + own, ACCEPTED);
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
