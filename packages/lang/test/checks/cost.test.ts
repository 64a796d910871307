import { describe, expect, test } from "vitest";
import { costBounds } from "../../src/cost/bounds";
import { checked, findings, type Source } from "../support";
import { app, cases } from "./cases";

const ask = (tokens: number) => `think("?", map("max_tokens", ${tokens}))`;
const TOOL = "face { tool look() }";

/** The peak of the program's first bound, or why there is none. */
function outcomeOf(source: Source) {
  const { program, diagnostics } = checked(source);
  expect(diagnostics.filter(({ severity, code }) => severity === "error" && !code.startsWith("cost-"))).toEqual([]);
  const outcome = costBounds(program)[0]?.outcome;
  return outcome?.verdict === "unprovable" ? outcome.obstacle.reason : outcome?.peak;
}

type Row = [title: string, expected: number | RegExp, body: string, sections?: string, cells?: string];

function measures(axis: string, ...rows: Row[]) {
  for (const [title, expected, body, sections = "", cells = ""] of rows) {
    test(title, () => {
      const outcome = outcomeOf(app(`cost { ${axis}: 1000000 }`, `on run(x: Any) {\n${body}\n}`, sections) + cells);
      expect(outcome).toEqual(typeof expected === "number" ? expected : expect.stringMatching(expected));
    });
  }
}

describe("paths", () => {
  measures(
    "tokens",
    ["no model", 0, "for y in x { print(y) }"],
    ["a sequence adds", 30, `${ask(10)}\n${ask(20)}`],
    ["the dearest handler or tick", 50, ask(10), `every 1s { ${ask(50)} }`],
    ["the dearest branch, after the condition", 21, `if ${ask(1)} == "" { ${ask(10)} } else { ${ask(20)} }`],
    ["a branch that returns excludes the rest", 20, `if x { return ${ask(10)} }\n${ask(20)}`],
    ["an arm that returns does too", 20, `match x { 1 -> { return ${ask(10)} } }\n${ask(20)}`],
    ["a return that may be skipped does not", 20, `let y = x || if x { return 1 } else { return 2 }\n${ask(20)}`],
    ["nor does one that may raise inside try", 30, `try { return ${ask(10)} }\n${ask(20)}`],
    [
      "an arm pays for the guards before it",
      23,
      `match x { 1 if ${ask(1)} == "" -> ${ask(10)}\n2 if ${ask(2)} == "" -> 0\n_ -> ${ask(20)} }`,
    ],
    ["holes and details", 30, 'require "{a()}" != "" else No "{a()}{a()}"', `on a() { ${ask(10)} }`],
    ["an assignment's path", 10, `x[${ask(10)}] = 1`],
  );
});

describe("loops", () => {
  measures(
    "tokens",
    ["a literal list", 30, `for y in [x, x, x] { ${ask(10)} }`],
    ["nested ranges", 120, `for i in range(0, 3) { for j in range(10, 0, -3) { ${ask(10)} } }`],
    ["an empty range", 0, `for i in range(3, 0) { think(x) }`],
    ["a bound", 40, `for [loop_bound(4)] y in x { ${ask(10)} }`],
    ["the tighter of a bound and a length", 20, `for [loop_bound(4)] y in [1, 2] { ${ask(10)} }`],
    ["a while tests once more than it runs", 34, `while [loop_bound(3)] ${ask(1)} == "" { ${ask(10)} }`],
    ["break and continue", 35, `for i in range(0, 3) { if x { ${ask(10)}\ncontinue }\nbreak }\n${ask(5)}`],
    ["an unknown length", /`for` loop/, `for y in x { ${ask(10)} }`],
    [
      "a handler named range",
      /`for` loop/,
      `for y in range(0, 1) { ${ask(10)} }`,
      "on range(a: Int, b: Int) { [1, 2] }",
    ],
    ["a lambda", /lambda/, `map([1], y => ${ask(10)})`],
    ["a lambda from another cell", /lambda/, "x(1)", "", `cell B { on go() { App.run(y => ${ask(10)}) } }`],
    ["past the largest total", /2\^63/, `for [loop_bound(${2n ** 62n})] y in x { ${ask(10)} }`],
  );
});

describe("calls", () => {
  const OTHER = `cell B { on work(n: Any) { ${ask(10)} } }`;
  measures(
    "tokens",
    ["in every syntax", 50, '[work(1), B.work(1), 1 |> work, x.work(), delegate("B", "work", 1)]', "", OTHER],
    ["all listeners", 30, "emit work(1)", "", `${OTHER} cell C { on work(n: Any) { ${ask(20)} } }`],
    ["a vote", 30, "vote(B.work, x, 3)", "", OTHER],
    ["a computed vote", /vote/, "vote(B.work, x, x)", "", OTHER],
    ["a computed delegate", /delegate/, 'delegate("B", x, 1)', "", OTHER],
    ["recursion", /recursive/, "a()", `on a() { b() } on b() { ${ask(10)}\na() }`],
    ["a callee of recursion", /recursive/, "a()", "on a() { B.work(1)\na() }", OTHER],
    ["free recursion", 10, `a()\n${ask(10)}`, "on a() { a() }"],
    ["a horde's budget", 500, 'horde(B.work, x, map("budget_tokens", 500))', "", OTHER],
    [
      "a horde's tasks and callbacks",
      2 * (3 * (10 + 1) + 2) + 4,
      'horde("B.work", [1, 2], map("max_attempts", 3, "on_result", "_r", "on_error", "_e", "on_done", "_d"))',
      `on _r(r: Any) { ${ask(1)} } on _e(i: Any, e: Any) { ${ask(2)} } on _d(id: Any) { ${ask(4)} }`,
      OTHER,
    ],
    ["an unbounded horde", /horde/, "horde(B.work, x)", "", OTHER],
  );
});

describe("think", () => {
  measures(
    "tokens",
    ["with a system prompt", 10, 'think_json("?", "Be brief", map("max_tokens", 10))'],
    ["no options", /max_tokens/, "think(x)"],
    ["computed options", /max_tokens/, 'think("?", x)'],
    ["a computed value", /max_tokens/, 'think("?", map("max_tokens", x))'],
    ["a later computed key", /max_tokens/, 'think("?", map("max_tokens", 10, x, 99))'],
    ["the last duplicate", 20, 'think("?", map("max_tokens", 10, "max_tokens", 20))'],
    ["one round without tools", 10, 'think("?", map("max_tokens", 10, "max_rounds", 5))'],
    ["ten with tools", 100, ask(10), `${TOOL} on look() {}`],
    ["the stated rounds", 20, 'think("?", map("max_tokens", 10, "max_rounds", 2))', `${TOOL} on look() {}`],
    ["clamped rounds", 10, 'think("?", map("max_tokens", 10, "max_rounds", 0))', `${TOOL} on look() {}`],
    ["a tool that costs", /tool/, ask(10), `${TOOL} on look() { B.work() }`, `cell B { on work() { ${ask(1)} } }`],
    ["unbounded I/O is free", 10, `approve(read_stdin())\n${ask(10)}`],
  );
});

describe("latency", () => {
  measures(
    "latency",
    [
      "a think's timeout each round",
      3000,
      'think("?", map("timeout_ms", 1s, "max_rounds", 3))',
      `${TOOL} on look() {}`,
    ],
    ["a think without one", /timeout/, ask(10)],
    ["HTTP", 60_250, 'http_get(x)\nhttp_post(x, map("timeout", 1))\nhttp_put(x, x, map("timeout", 250))'],
    ["a computed HTTP timeout", /timeout/, "http_get(x, x)"],
    ["sleeps", 300, "for i in range(0, 3) { sleep(100) }"],
    ["a computed sleep", /sleep/, "sleep(x)"],
    ["approval", /approve/, 'approve("?")'],
    ["a file", /include/, "include(x)"],
    [
      "a file read by a guard",
      /read_file/,
      'transition(1, "b")',
      'state m { a -> b { guard { read_file("f") == "" } } }',
    ],
    ["computing and printing", 0, "while x { print(x) }"],
  );
});

describe("verdicts", () => {
  const bounded = (bound: string, body: string) => app(`cost { ${bound} }`, `on run(x: Any) { ${body} }`);
  const priced = (header: string, toml: string) => ({
    "app.cell": `cell ${header} { state m { a -> b } cost { usd: 0.00033 } on run() { ${ask(300)} } }`,
    "soma.toml": toml,
  });
  cases(
    ["met exactly", bounded("tokens: 10", ask(10))],
    ["exceeded", bounded("tokens: 9", ask(10)), "cost-exceeded: tokens: 9"],
    ["exceeded even by one iteration", bounded("tokens: 9", `while x { ${ask(10)} }`), "cost-exceeded: tokens: 9"],
    ["each axis apart", bounded("tokens: 10 latency: 5s", ask(10)), "cost-unprovable: latency: 5s"],
    ["dollars met exactly", priced("App", "[agent]\nusd_per_million_tokens = 1.1")],
    ["dollars exceeded", priced("App", "[agent]\nusd_per_million_tokens = 1.2"), "cost-exceeded: usd: 0.00033"],
    [
      "the price of the cell's model",
      priced(
        "agent App [model: small]",
        "[agent]\nusd_per_million_tokens = 9\n[models.small]\nusd_per_million_tokens = 1",
      ),
    ],
    [
      "the price of a dearer model that another cell asks for it",
      {
        "app.cell": `cell App { cost { usd: 0.00033 } on run() { Expert.ask() } }
          cell agent Expert [model: large] { state m { a -> b } on ask() { ${ask(300)} } }`,
        "soma.toml": "[agent]\nusd_per_million_tokens = 1\n[models.large]\nusd_per_million_tokens = 9",
      },
      "cost-exceeded: usd: 0.00033",
    ],
  );

  test("a missing price names its key and table", () => {
    const { diagnostics } = checked(priced("agent App [model: small]", "[agent]\nusd_per_million_tokens = 1"));
    expect(diagnostics.filter(({ severity }) => severity === "error").map(({ fix }) => fix)).toEqual([
      expect.stringContaining("`usd_per_million_tokens` under `[models.small]`"),
    ]);
  });

  test("a call chain too long for the host's stack", () => {
    const chain = Array.from({ length: 10_000 }, (_, n) => `on h${n}() { h${n + 1}() }`);
    const source = app(
      "cost { tokens: 9 }",
      "on top() [deterministic] { h0() }",
      ...chain,
      `on h10000() { ${ask(10)} }`,
    );
    expect(findings(source)).toEqual(["cost-exceeded: tokens: 9", "deterministic-broken: h0"]);
  });
});
