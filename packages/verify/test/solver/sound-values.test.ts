/** Each way in which the model of keys, values and `try` could make a proof false. */
import { describe, expect, test } from "vitest";
import { A, B, conserving, expectNoProof, NATURAL, rule, storing } from "./programs";
import { app, expectFailed, expectProven, expectUnproven } from "./support";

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

test("a function is read before the argument that assigns its variable", () =>
  expectFailed(app([A], NATURAL, 'on f() { let g = x => a.set("k", -1)\n g(if true { g = 0  1 } else { 1 }) }')));

test("a proof that fails on an id in use says so, since no rule can exclude that", async () => {
  const once = rule("forall k: !old(a.has(k)) || a.get(k) == old(a.get(k))");
  await expectUnproven(app([A], once, "on f(n: Int) { a.set(next_id(), n) }"), /write `require !slot.has\(id\)`/);
  const grows = app([A], once, 'on f(n: Int) { require a.len > 9 else early\n a.set("k", next_id()) }');
  await expectUnproven(grows, /add a rule that excludes it$/);
});
