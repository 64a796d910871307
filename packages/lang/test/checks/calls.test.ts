import { describe } from "vitest";
import { handler } from "../support";
import { app, cases, everywhere, tests } from "./cases";

const ADD = "cell Sums { on add(a: Int, b: Int) { a + b } }\n";
const TWO_TOTALS = "cell A { on total() { 1 } }\ncell B { on total() { 2 } }\n";
const PAIR = "cell type T { variants { Pair(Int, Int) } }\n";

describe("argument counts", () => {
  everywhere("of a handler", "add(1)", "argument-count: add", ADD);
  everywhere("of a builtin", 'split("a")', "argument-count: split");
  cases(
    ["in a guard", app("state m { a -> b { guard { len() > 0 } } }"), "argument-count: len"],
    ["in an invariant", app("memory { s: Map invariant abs(s, 1) > 0 }"), "argument-count: abs"],
    ["of a qualified call", handler("Sums.add(1)") + ADD, "argument-count: add"],
    ["a piped value counts", handler("1 |> add(2, 3)") + ADD, "argument-count: add"],
    ["a receiver counts", handler('"a".trim(" ", 1)'), "argument-count: trim"],
    ["right in each spelling", handler("[add(1, 2), 1 |> add(2), 1.add(2), Sums.add(1, 2)]") + ADD],
    ["trailing Maps may be left out", app("on f(a: Int, b: Map, c: Map) {}", "on g() { [f(1), f(1, map())] }")],
    ["an inner Map may not", app("on f(a: Map, b: Int) {}", "on g() { f(1) }"), "argument-count: f"],
    ["of a constructor", handler("Pair(1)") + PAIR, "argument-count: Pair"],
    ["of a lambda", handler("let f = x => x\nf(1, 2)"), "argument-count: f"],
    ["a variable hides no function", handler("let max = 1\nmax(max, 2)")],
    ["a lambda may hide one", handler("let split = x => x\nsplit(1)")],
    ["a builtin inside try", handler("try { len() }"), "argument-count-caught: len"],
    ["a constructor under assert_fails", tests("assert_fails Pair(1)") + PAIR, "argument-count-caught: Pair"],
    ["a handler inside try", handler("try { add(1) }") + ADD, "argument-count: add"],
    ["an unknown function is reported once", handler("nothing(1, 2)"), "undefined-function: nothing"],
  );
});

describe("a name that several things answer to", () => {
  everywhere("two other cells", "total()", "call-ambiguous: total", TWO_TOTALS);
  cases(
    ["qualified", handler("A.total() + B.total()") + TWO_TOTALS],
    ["only one takes the arguments", `${handler("f()")}cell A { on f() {} } cell B { on f(n: Int) {} }`],
    ["a builtin outranks both", `${handler("len([])")}cell A { on len(x: Any) {} } cell B { on len(x: Any) {} }`],
    [
      "an own handler, warned about once",
      app("on total() { 0 }", "on run() { total() + total() }") + TWO_TOTALS,
      "call-prefers-own-handler: total",
    ],
    ["an own handler, qualified", app("on total() { 0 }", "on run() { App.total() }") + TWO_TOTALS],
    ["the count selects the builtin", app("on list() { 0 }", "on run() { list(1) }"), "call-prefers-builtin: list"],
    [
      "so it does in a test rule",
      app("on list() { 0 }") + tests("assert list(1) == [1]"),
      "call-prefers-builtin: list",
    ],
    ["a method always means the builtin", app("on sort() { [2, 1].sort() }")],
    ["another cell keeps the builtin", `${handler("list(1)")}cell A { on list() {} }`],
    ["recursion over the builtin", app("on sort(xs: List) { xs |> sort }"), "call-recurses-over-builtin: sort"],
    ["recursion that the builtin could not be", app("on len(a: Int, b: Int) { len(b, a) }")],
    ["a reserved name", app("on transition(id: String) {}"), "handler-name-reserved: transition"],
    ["another builtin's name", app("on next_id() { 1 }")],
  );
});

describe("emit", () => {
  cases(
    ["no listener", handler("emit paid(1)"), "emit-without-listener: paid"],
    ["only the emitter listens", app("on paid() { signal paid() }"), "emit-without-listener: paid"],
    [
      "a peer may listen",
      { "app.cell": handler("emit paid(1)"), "soma.toml": '[peers]\nbank = "nats://127.0.0.1:4222"' },
    ],
    ["a listener elsewhere", handler("emit add(1, 2)") + ADD],
    ["arguments that a listener refuses", handler("emit add(1)") + ADD, "argument-count: add"],
    [
      "arguments that only one refuses",
      `${handler("emit add(1)")}${ADD}cell B { on add(a: Int) {} }`,
      "emit-listener-refuses: add",
    ],
    ["no listener takes them, inside try", handler("try { emit add(1) }") + ADD, "argument-count-caught: add"],
  );
});

describe("delegate", () => {
  everywhere("to no handler", 'delegate("Sums", "sub")', 'delegate-target-unknown: "sub"', ADD);
  cases(
    ["to no cell", handler('delegate("Sum", name)', "name: String") + ADD, 'delegate-target-unknown: "Sum"'],
    ["with too few arguments", handler('delegate("Sums", "add", 1)') + ADD, 'argument-count: "add"'],
    ["caught", handler('try { delegate("No", "f") }'), 'delegate-target-unknown-caught: "No"'],
    ["caught, with too few", tests('assert_fails delegate("Sums", "add")') + ADD, 'argument-count-caught: "add"'],
    ["right", handler('delegate("Sums", "add", 1, 2)') + ADD],
    ["computed", handler('[delegate(name, "sub"), delegate("Sums", name)]', "name: String") + ADD],
  );
});

describe("pipes", () => {
  cases(
    ["a sum as the stage", handler("[1] |> len() + 1"), "pipe-stage-not-a-call: len() + 1"],
    [
      "a mistake before the pipe still counts",
      handler("len() |> 1"),
      "argument-count: len",
      "pipe-stage-not-a-call: 1",
    ],
    ["a comparison after the stage", handler("[1] |> len() > 1")],
  );
});
