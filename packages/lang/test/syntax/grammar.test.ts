import { describe, expect, test } from "vitest";
import { app, cases } from "../checks/cases";
import { checked, handler } from "../support";
import { shapeOf } from "./shape";

describe("precedence", () => {
  test.each([
    ["-a.b[0]?", "(- (propagate (index a.b 0)))"],
    ["!a == b", "(== (! a) b)"],
    ["-2.abs()", "(- abs(2))"],
    ["a - b - c * d / e % f", "(- (- a b) (% (/ (* c d) e) f))"],
    ["a + b |> f() |> g |> h(1)", "h(g(f((+ a b))), 1)"],
    ["xs |> len() > 2", "(> len(xs) 2)"],
    ["xs |> len() + 1", "(misused-pipe xs (+ len() 1))"],
    ["x ?? 0 > 3", "(?? x (> 0 3))"],
    ["a ?? b ?? 0 + 1", "(?? (?? a b) (+ 0 1))"],
    ["a || b && c ?? d || e", "(|| (|| a (&& b (?? c d))) e)"],
    ["(a < b) == c", "(== (< a b) c)"],
    ["x => y => x || y |> f", "(lambda {(lambda {(|| x f(y))})})"],
  ])("%s", (code, shape) => expect(shapeOf(code)).toBe(shape));
});

describe("where a construct ends", () => {
  test.each([
    ["let a = 1 let b = 2 a = b return a", "(let a 1); (let b 2); (= a b); (return a)"],
    ["a\n- b\n* c\n.d\n|> f()", "f((- a (* b c.d)))"],
    ["if a { 1 }\nelse { 2 }", "(if a {1} {2})"],
    ["f (1) xs [0] P { x: 1 }", "f(1); (index xs 0); (record 1)"],
    ["f\n(1)\nxs\n[0]\na.m\n(2)", "f; 1; xs; (list 0); a.m; 2"],
    ["f /* over\nlines */ (1)", "f; 1"],
    ['"a\nb"[0]', "(index ‹a\nb› 0)"],
    ["if K\n{ x }", "(if K {x})"],
    ["if K { x } while K {} for x in K {} match K {}", "(if K {x}); (while K {}); (for K {}); (match K)"],
    ["if f(K {}) == (K {}) { } let e = K {}", "(if (== f((record)) (record)) {}); (let e (record))"],
    ["if p == P { x: 1 } { y }", "(if (== p (record 1)) {y})"],
    ["match K { T::A -> 1 }", "(match K T::A→{1})"],
    ["match n { 1 -> a -1 -> b -2..-1 || 0 -> c }", "(match n 1→{a} -1→{b} -2..-1|0→{c})"],
    ["match n { 1 -> a - 1 2 -> b -1.5 if c -> d }", "(match n 1→{(- a 1)} 2→{b} -1.5→{d})"],
    ["match n { 1 -> { a - 1 } _ -> x => { x } }", "(match n 1→{(- a 1)} _→{(lambda {x})})"],
    ["match (a) { () -> 1 { k: V(_), j } -> 2 }", "(match a ()→{1} { k: V(_), j }→{2})"],
    ["if a { 1 } else { 2 } [3]", "(if a {1} {2}); (list 3)"],
    ["let x = if a { 1 } else if b { 2 } else { 3 } + 4", "(let x (+ (if a {1} {(if b {2} {3})}) 4))"],
    ["if a { return } return\nb", "(if a {(return)}); (return b)"],
    ['require a else Tag\n"detail"', "(require:Tag a ‹detail›)"],
    ['require a else "Tag" require a else "two words"', "(require:Tag a); (require: a ‹two words›)"],
    ["emit e(1) signal e() ensure !a", "(emit 1); (emit); (ensure (! a))"],
    ["emit = 1 signal.a = 2 ensure[0] += 3", "(= emit 1); (= signal ‹a› 2); (+= ensure 0 3)"],
    ["for [loop_bound(3)] x in [1 2, 3,] { f(x,) }", "(for (list 1 2 3) {f(x)})"],
    ["Pair { a: r? b: try { 1 }? }", "(record (propagate r) (propagate (try {1})))"],
  ])("%j", (code, shape) => expect(shapeOf(code)).toBe(shape));

  test("in a machine", () => {
    const edges = "initial -> a -> final\nfinal: [final]\n* -> x except a, final\nexcept -> a { guard { true } } -> z";
    const [machine] = checked(app(`state m { ${edges} }`)).program.machines;
    expect(machine?.initial).toBe("initial");
    expect(machine?.edges.map(({ from, to, except, guard }) => [from, to, ...except, Boolean(guard)].join())).toEqual([
      "initial,a,false",
      "a,final,false",
      ",x,a,final,false",
      "except,a,true",
      "a,z,false",
    ]);
  });
});

test("every kind of declaration parses", () => {
  const { program, diagnostics } = checked(`
    protocol P { roles: a = A, b = A  a -> b: go(n: Int m) }
    cell type Shape<T> { variants { Dot Line(Int, Int), Box { w: Int h: List<T> } } }
    cell property fast { rules { contradicts [persistent] implies [local] requires [] mutex_group speed } }
    cell checker c { rules { check { require has_face || !has_face else No } } }
    cell backend b { rules { matches [fast] native "b" } }
    cell builtin f { rules { native "f" } }
    cell agent A [model: small, skill: "s"] {
      face {
        signal go(n: Map<String, List<Int>>) -> Int
        tool look(q: String) -> String [capabilities: "a", "b"] "Looks."
        given limit: Int where { limit > 0 }
        promise has_memory
      }
      memory { xs: List<Int> [persistent consistent, capacity(3)] invariant size < 3 }
      state m [max_instances(9)] { initial: a  a -> b { effect { } } }
      cost { tokens: 10 latency: 1s }
      scale { replicas: 2 shard: xs consistency: causal memory: 4Gi disk: "1Ti" }
      every 30 { 1 } after 1min [task] { 1 }
      on go(n: Map) [deterministic, record] { 1 } on look(q: String) { q }
      interior { cell In { on ping() { 1 } } }
      runtime { start In connect In.ping -> In print(1) }
    }
    cell test T {
      assert true
      property "p" forall n: Int in -2..2 count 3 ensures n < 2
      rules { mock A.go error "k: d" mock think ["a"] let _ = 1 assert_fails go(map()) matching "k" }
    }`);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect([...program.cells.keys()]).toEqual(["Shape", "fast", "c", "b", "f", "A", "In", "T"]);
  expect(program.cells.get("A")?.timers.map(({ syntax }) => syntax.period.milliseconds)).toEqual([30_000n, 60_000n]);
});

describe("what the grammar refuses", () => {
  cases(
    ["a chain of comparisons", handler("1 < 2 == true"), "chained-comparison: =="],
    ["a call of a call", handler("run()(2)"), "call-of-expression: ("],
    ["a call of an element", handler("[1][0](2)"), "call-of-expression: ("],
    ["an if expression without else", handler("let x = if true { 1 }"), "if-without-else: if"],
    ["an assignment to a call", handler("run().a = 1"), "invalid-assignment: run().a"],
    ["a bound of zero", handler("while [loop_bound(0)] true { }"), "loop-bound-not-positive: 0"],
    ["arguments without commas", handler("max(1 2)"), "unexpected-token: 2"],
    ["a type with no arguments", handler("1", "xs: List<>"), "unexpected-token: >"],
    ["a guard on a chain's second edge", app("state m { a -> b -> c { guard { true } } }"), "unexpected-token: {"],
    ["a second guard", app("state m { a -> b { guard { true } guard { false } } }"), "unexpected-token: guard"],
    ["a global", "let limit = 1\ncell App { }", "unexpected-token: let"],
  );
});
