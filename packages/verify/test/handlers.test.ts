import { describe, expect, test } from "vitest";
import { findingOf, verdictsOn, verifyText } from "./support";

const app = (edges: string, body: string, more = "") =>
  `cell App {\nmemory { rows: List<Int> [persistent] }\nstate flow { ${edges} }\non run(id: String, to: String, n: Int, f: Float, x: Any) {\n${body}\n}\n${more}\n}`;

const HIDING_PLACES: [string, (call: string) => string][] = [
  ["a statement", (call) => call],
  ["an interpolation", (call) => `return "{${call}}"`],
  ["a require's detail", (call) => `require n > 0 else low "{${call}}"`],
  ["a lambda", (call) => `return [1] |> map(v => ${call})`],
  ["a match guard", (call) => `match n { v if ${call} == () -> 1 _ -> 2 }`],
  ["a pipe", (call) => call.replace(/(\w+)\(id(?:, )?/, "id |> $1(")],
  ["a method call", (call) => call.replace(/(\w+)\(id(?:, )?/, "id.$1(")],
];

describe("refinement", () => {
  const verdicts = (...parts: Parameters<typeof app>) => verdictsOn("refinement", app(...parts));

  test("is proven when the literal targets and the edges match", async () => {
    expect(
      await verdicts("a -> b -> c\n* -> d", 'transition(id, "b")\ntransition(id, "b", c)\ntransition(id, d)'),
    ).toBe("proven");
  });

  test("fails for a target that no edge enters", async () => {
    expect(await verdicts("a -> b", 'transition(id, "b")\ntransition(id, "a")')).toBe("failed");
  });

  test.each([
    ["no machine", ""],
    ["several machines", "cell A { state s { a -> b } }\ncell B { state s { a -> b } }"],
  ])("fails for a transition in a cell without a machine, in a program with %s", async (_, others) => {
    expect(await verdictsOn("refinement", `${others}\ncell C { on go() { transition(1, "b") } }`, "go")).toBe("failed");
  });

  test.each(HIDING_PLACES)("is unproven for a computed target in %s", async (_, hide) => {
    expect(await verdicts("a -> b", hide("transition(id, to)"))).toBe("unproven");
  });

  test("takes a variable with a state's name for computed", async () => {
    expect(await verdicts("a -> b", "let b = to\ntransition(id, b)")).toBe("unproven");
  });

  test.each([
    ["no handler names its target", "a -> b\na -> c", 'transition(id, "b")', "a -> c"],
    [
      "each handler names another source",
      "a -> b -> c\na -> c",
      'transition(id, "b")\ntransition(id, "b", "c")',
      "a -> c",
    ],
    ["an earlier edge is always tried instead", "initial: a\n* -> b\na -> b", 'transition(id, "b")', "a -> b"],
  ])("is unproven for an edge if %s", async (_, edges, body, edge) => {
    const { findings } = await verifyText(app(edges, body));
    expect(findings.filter(({ verdict }) => verdict === "unproven").map(({ message }) => message)).toEqual([
      expect.stringContaining(`no handler can take \`${edge}\``),
    ]);
  });

  test("counts the transitions of timers and of other cells, but not of tests", async () => {
    const machine = "cell A { state s { a -> b } }";
    expect(await verdictsOn("refinement", `${machine}\ncell B { every 1s { transition(1, "b") } }`)).toBe("proven");
    expect(
      await verdictsOn("refinement", `${machine}\ncell test T { rules { assert transition(1, "b").to == "b" } }`),
    ).toBe("unproven");
  });
});

describe("think-isolation", () => {
  const verdicts = (body: string, more = "") => verdictsOn("think_isolation", app("a -> b", body, more));

  test("says nothing of a cell that reaches no model", async () => {
    expect(await verdicts("transition(id, to)")).toBe("");
  });

  test("is proven when a reply only chooses among literal targets", async () => {
    expect(await verdicts('if think(id) == "yes" { transition(id, "b") }')).toBe("proven");
  });

  test.each(HIDING_PLACES)("sees a computed target, and a think, in %s", async (_, hide) => {
    expect(await verdicts(`think(id)\n${hide("transition(id, to)")}`)).toBe("unproven");
    expect(await verdicts(`transition(id, to)\n${hide("think(id)")}`)).toBe("unproven");
  });

  test("follows tools, and a model that another cell asks", async () => {
    expect(await verdicts("think(id)", "face { tool go(to: String) }\non go(to: String) { transition(1, to) }")).toBe(
      "unproven",
    );
    expect(
      await verdicts("transition(id, Oracle.ask())", '}\ncell agent Oracle { on ask() { return think("?") }'),
    ).toBe("unproven");
    expect(await verdicts("Mover.go(think(id))", "}\ncell Mover { on go(to: String) { transition(1, to) }")).toBe(
      "unproven",
    );
  });
});

describe("a guard", () => {
  const verdicts = (guard: string, before: string, more = "") =>
    verdictsOn("guard", app(`a -> b { guard { ${guard} } }`, `${before}\ntransition(id, "b")`, more));

  test.each([
    ["n > 0", "require n >= 1 else low"],
    ["n > 0 && n <= 9", "if n < 1 || n > 5 { return 0 }"],
    ["amount >= 0", "let amount = abs(n)"],
    ["n <= limit", "let limit = len(to)\nif n > limit { return 0 }"],
    ["x.total > 0", "require x.total > 0 else empty"],
    ["ready", "let ready = n > 2\nrequire ready else early"],
    ['len(rows) > 0 && _id != "root"', 'rows.push(1)\nrequire id != "root" else root'],
    ['_from == "a" && _to == b', ""],
  ])("`%s` is proven after `%s`", async (guard, before) => expect(await verdicts(guard, before)).toBe("proven"));

  test.each([
    ["n > 0", "require n >= 0 else low"],
    ["n > 0", "require n > 0 else low\nn -= 1"],
    ["n > 0", "let n = 0"],
    ["f >= 0.0", "if f < 0.0 { return 0 }"],
    ["x > 0 || true", ""],
    ["len(rows) > 0", "require len(rows) > 0 else empty\nrows.delete(n)"],
    ["len(rows) == 0", "require len(rows) == 0 else full\nemit add()"],
    ["late > 0", "if n > 0 { late = 1 }"],
    ["now() > n", "require now() > n else early"],
  ])("`%s` is not proven after `%s`", async (guard, before) => {
    expect(await verdicts(guard, before, "on add() { rows.push(1) }")).toBe("unproven");
  });

  test("is proven only if every call site implies it", async () => {
    const careless = 'on force(n: Int) { transition(1, "b") }';
    const report = await verifyText(
      app("a -> b { guard { n > 0 } }", 'require n > 0 else low\ntransition(id, "b")', careless),
      "",
      { solver: false },
    );
    expect(findingOf(report, "guard")).toMatchObject({ verdict: "unproven", subject: "force" });
  });

  test("binds a computed target, but not a transition that names another source", async () => {
    const edges = "a -> b -> c\na -> c { guard { n > 0 } }";
    expect(await verdictsOn("guard", app(edges, "transition(id, to)"))).toBe("unproven");
    expect(await verdictsOn("guard", app(edges, 'transition(id, "b", "c")'))).toBe("");
  });
});

describe("cost", () => {
  const agent = (body: string, cost = "") =>
    `cell agent A {\n${cost}\non run(xs: List) { ${body} }\non _ask(p: String) [task] { think(p, map("max_tokens", 100)) }\n}`;

  test("a stated bound is proven, with the dearest handler", async () => {
    const report = await verifyText(agent('_ask("a") _ask("b")', "cost { tokens: 300 }"));
    expect(findingOf(report, "cost")).toMatchObject({
      verdict: "proven",
      subject: "run",
      message: expect.stringContaining("at most 200 tokens"),
    });
  });

  test.each([
    ['horde("_ask", xs, map("budget_tokens", 5000))', "proven", "at most 5000 tokens"],
    ['horde("_ask", ["a", "b"], map("max_attempts", 3))', "proven", "at most 600 tokens"],
    ['horde("_ask", xs)', "unproven", "is unbounded"],
  ])("%s is %s", async (horde, verdict, words) => {
    const report = await verifyText(agent(horde), "", { strict: true });
    expect(findingOf(report, "cost")).toMatchObject({
      verdict,
      subject: "run",
      message: expect.stringContaining(words),
    });
    expect(report.ok).toBe(verdict === "proven");
  });
});

test("a handler that moves its machine and changes another cell that has one gets a note", async () => {
  const { findings, ok } = await verifyText(
    `cell Orders {
      state order { open -> paid }
      on pay(id: Int) { _move(id)\nemit paid(id) }
      on ask(id: Int) { require Stock.status(id) == "free" else held\n_move(id) }
      on pass_on(id: Int) { Stock.paid(id) }
      on _move(id: Int) { transition(id, "paid") }
    }
    cell Stock {
      state item { free -> held }
      on paid(id: Int) { transition(id, "held") }
      on status(id: Int) { return get_status(id) }
    }`,
    "",
    { strict: true },
  );
  expect([ok, findings.filter(({ property }) => property === "cross_cell")]).toMatchObject([
    true,
    [{ verdict: "note", cell: "Orders", subject: "pay", message: expect.stringContaining("`Stock`") }],
  ]);
});

test.each([
  ["s: Map", 'cpu: 2 memory: "1Gi"', ""],
  ["s: Map", "shard: s consistency: eventual replicas: 3", "unproven"],
  ["s: Map", "replicas: 3", "unproven"],
  ["s: Map", "consistency: strong", "failed"],
  ["s: Map", "shard: s consistency: causal", "unproven failed"],
  ["s: List", "shard: s", "failed unproven"],
  ["s: Map [immutable]", "shard: s", "failed unproven"],
  ["s: Map invariant s > 0", "shard: s", "failed unproven"],
])("scale of `%s` with `%s`: %s", async (memory, scale, verdicts) => {
  expect(await verdictsOn("scale", `cell A { memory { ${memory} } scale { ${scale} } }`)).toBe(verdicts);
});
