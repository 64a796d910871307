import { describe, expect, test } from "vitest";
import { verdictsOn, verifyText } from "./support";

const app = (body: string, more = "") =>
  `cell App {\nmemory { rows: List<Int> }\non run(n: Int, f: Float, xs: List, x: Any) {\n${body}\n}\n${more}\n}`;
const verdict = (body: string, more = "") => verdictsOn("termination", app(body, more), "run");
const again = (n: string, f = "f") => `run(${n}, ${f}, xs, x)`;

describe("a handler is proven to end with", () => {
  test.each([
    ["a for loop", "for v in xs { xs = push(xs, v) }"],
    ["a loop_bound", "while [loop_bound(9)] true { }"],
    ["a counting while", "let i = 0\nwhile i < n { i += 1 }"],
    ["a countdown", "while n > 0 { n = n - 2 }"],
    ["a length for a bound", "let i = 0\nwhile len(xs) > i + 1 && xs[i] != 0 { i = 1 + i }"],
    ["a slot's size for a bound", "let i = 0\nwhile i < len(rows) { i += 1 }"],
    ["a step on each branch", "let i = 0\nwhile i <= n { if x == 1 { i += 2 } else { i += 1 } }"],
    ["a step before a continue", "let i = 0\nwhile i < n { i += 1\nif x == 1 { continue } }"],
    ["a break in place of the step", "let i = 0\nwhile i < n { if x == 1 { break }\ni += 1 }"],
    ["a step that is known to be positive", "require n > 0 else low\nlet i = 0\nwhile i < 99 { i += n }"],
    ["halving", "while n > 0 { n = idiv(n, 2) }"],
    ["nested loops", "let i = 0\nwhile i < n { let j = i\nwhile j < n { j += 1 }\ni += 1 }"],
    ["recursion on n - 1 after a base case", `if n <= 0 { return 0 }\nreturn ${again("n - 1")} + ${again("n - 2")}`],
    ["recursion in the other branch", `return if n < 2 { 1 } else { n * ${again("n - 1")} }`],
    ["lambdas that call each other by name", "let g = v => v + 1\nlet h = v => g(g(v))\nreturn xs |> map(h)"],
  ])("%s", async (_, body) => expect(await verdict(body)).toBe("proven"));

  test.each(["xs", "rows", "rows.values", "[1]", "range(0, n)"])("a given lambda mapped over %s", async (list) => {
    expect(await verdict(`return map(${list}, v => x(v))`)).toBe("proven");
  });

  test("a lambda given to a helper", async () => {
    expect(await verdict("return _twice(v => v + 1)", "on _twice(g: Map) { return g(g(1)) }")).toBe("proven");
  });
});

describe("a handler is not proven to end with", () => {
  test.each([
    ["while true", "while true { if x == 1 { break } }"],
    ["a continue that skips the step", "let i = 0\nwhile i < n { if x == 1 { continue }\ni += 1 }"],
    ["a step on one branch", "let i = 0\nwhile i < n { if x == 1 { i += 1 } }"],
    ["a step that a try may skip", "let i = 0\nwhile i < n { let _ = try { let _ = xs[i]\ni += 1 } }"],
    ["a step in a lambda", "let i = 0\nwhile i < n { let _ = [1] |> map(v => { i += v }) }"],
    ["a step of a shadowing variable", "let i = 0\nwhile i < n { let i = 0\ni += 1 }"],
    ["a step the wrong way", "let i = 0\nwhile i < n { i -= 1 }"],
    ["a step that may be 0", "let i = 0\nwhile i < 9 { i += abs(n) }"],
    ["a step that an inner loop takes back", "let i = 0\nwhile i < n { i += 2\nfor v in xs { i -= 1 } }"],
    [
      "a step that the condition takes back",
      "let i = 0\nwhile i < n && (if n > 0 { i -= 1\ntrue } else { true }) { i += 1 }",
    ],
    ["a body that moves the bound", "let i = 0\nwhile i < n { i += 1\nn += 1 }"],
    ["a body that grows the List", "let i = 0\nwhile i < len(xs) { i += 1\nxs = push(xs, i) }"],
    ["a body that grows the slot", "let i = 0\nwhile i < len(rows) { i += 1\nrows.push(i) }"],
    ["a bound that is computed afresh", "let i = 0\nwhile i < next_id() { i += 1 }"],
    ["a bound that may be infinite", "let i = 0\nwhile i < f { i += 1 }"],
    ["a Float for a counter", "while f < 9 { f += 1 }"],
    ["!= for a bound", "let i = 0\nwhile i != n { i += 1 }"],
    ["a bound on one side of an ||", "let i = 0\nwhile i < n || x == 1 { i += 1 }"],
    ["a loop in a lambda", "return xs |> map(v => { while v { } })"],
    ["n == 0 for a base case", `if n == 0 { return 0 }\nreturn ${again("n - 1")}`],
    ["the call before the base case", `let r = ${again("n - 1")}\nif n <= 0 { return 0 }\nreturn r`],
    ["a base case that does not return", `if n <= 0 { print(n) }\nreturn ${again("n - 1")}`],
    ["recursion on a Float", `if f <= 0 { return 0 }\nreturn ${again("n", "f - 1")}`],
    ["one call that does not fall", `if n <= 0 { return 0 }\nreturn ${again("n - 1")} + ${again("n")}`],
    ["a parameter that was raised first", `if n <= 0 { return 0 }\nn += 1\nreturn ${again("n - 1")}`],
    ["recursion inside an interpolation", `return "{${again("n")}}"`],
    ["recursion inside a lambda", `return xs |> map(v => ${again("n")})`],
    ["a cycle through delegate", 'return delegate("App", "run", n, f, xs, x)'],
    ["a computed delegate", 'return delegate("App", x)'],
    ["a lambda applied to itself", "let w = g => g(g)\nreturn w(w)"],
    ["a lambda applied to itself by a builtin", "let w = g => map([g], g)\nreturn w(w)"],
    ["a lambda that map put in a Map", "let w = map(x, g => g(g))[x]\nreturn w(w)"],
    ["the same, by a parameter that was a List", 'xs = "k"\nlet w = map(xs, g => g(g)).k\nreturn w(w)'],
    ["a lambda whose name is given to another", "let g = v => v\ng = v => v(v)\nreturn g(g)"],
  ])("%s", async (_, body) => expect(await verdict(body)).toBe("unproven"));

  test.each([
    ["mutual recursion", "if n <= 0 { return 0 }\nreturn _odd(n - 1)", `on _odd(n: Int) { run(n - 1, 0.0, [], 0) }`],
    ["a cycle through emit", "emit ping()", "on ping() { run(1, 0.0, [], 0) }"],
    ["a cycle through a tool", 'think("go")', "face { tool ask() }\non ask() { run(1, 0.0, [], 0) }"],
    [
      "a horde that starts itself again",
      'horde("_work", xs, map("on_done", "_done"))',
      "on _work(v: Any) { }\non _done(id: String) { run(1, 0.0, [], 0) }",
    ],
    ["a helper that may not end", "_spin()", "on _spin() { while true { } }"],
    [
      "a helper that grows the bound",
      "let i = 0\nwhile i < len(rows) { i += 1\n_add() }",
      "on _add() { rows.push(1) }",
    ],
    [
      "a guard that may not end",
      'transition(n, "b")',
      "state s { a -> b { guard { any([1], v => { while true { } }) } } }",
    ],
  ])("%s", async (_, body, more) => expect(await verdict(body, more)).toBe("unproven"));

  test("two parameters that fall in turn", async () => {
    const source =
      "cell A { on f(a: Int, b: Int) { if a <= 0 || b <= 0 { return 0 }\nf(a - 1, b + 1)\nf(a + 1, b - 1) } }";
    expect(await verdictsOn("termination", source)).toBe("unproven");
  });
});

test("a cycle across cells is named in each of them, and timers are judged too", async () => {
  const { findings } = await verifyText(
    "cell A { on ping() { B.pong() } }\ncell B { on pong() { A.ping() }\nevery 5s { pong() } }",
  );
  expect(findings.map(({ cell, subject, message }) => [cell, subject, message.split(":")[0]])).toEqual([
    ["A", "ping", "the call cycle through `A.ping` and `B.pong` may never end"],
    ["B", "pong", "the call cycle through `A.ping` and `B.pong` may never end"],
    ["B", "every 5s", "`every 5s` may run the call cycle through `A.ping` and `B.pong`, which may never end"],
  ]);
});
