import { describe } from "vitest";
import { app, cases, tests } from "./cases";

const TASK = 'on work() [task] { think("?") }';
const deterministic = (body: string, ...others: string[]) =>
  app("memory { s: Map }", `on f() [deterministic] { ${body} }`, ...others);
const native = (body: string, ...others: string[]) => app(`on f(n: Int, x: Float) [native] {\n${body}\n}`, ...others);

describe("annotations", () => {
  cases(
    ["known", app("on f() [native, deterministic, record] { 1 }")],
    ["unknown", app("on f() [pure] {}"), "annotation-unknown: pure"],
    ["task and native", app("on f() [native, task] { 1 }"), "annotation-conflict: native", "task-never-thinks: task"],
    ["a task from a plain handler", app(TASK, "on f() { work() }"), "task-called-from-plain: work"],
    [
      "from a plain timer's lambda",
      app(TASK, "every 1s { let x = map([1], n => work()) }"),
      "task-called-from-plain: work",
    ],
    ["by emit", app(TASK, "on f() { emit work() }"), "task-called-from-plain: work"],
    ["by delegate", app(TASK, 'on f() { delegate("App", "work") }'), "task-called-from-plain: delegate"],
    [
      "from tasks and tests",
      app(TASK, "on f() [task] { work() }", "every 1s [task] { work() }") + tests('assert work() != ""'),
    ],
  );
});

describe("[deterministic]", () => {
  cases(
    ["reads and computes", deterministic('g(s.get("k"))', "on g(n: Any) { g(n) }")],
    ["the clock in a hole", deterministic('"{today()}"'), "deterministic-broken: today"],
    ["randomness in a lambda", deterministic("map([1], n => random(n))"), "deterministic-broken: random"],
    ["an id", deterministic("next_id()"), "deterministic-broken: next_id"],
    ["a model", deterministic('think("?")'), "deterministic-broken: think"],
    ["I/O", deterministic("print(1)"), "deterministic-broken: print"],
    ["delegate", deterministic('delegate("App", "g")', "on g() {}"), "deterministic-broken: delegate"],
    ["a write", deterministic("s.a = 1"), "deterministic-broken: s.a = 1"],
    [
      "through a cycle of helpers",
      deterministic("g()", "on g() { h() }", "on h() { g() + now() }"),
      "deterministic-broken: g",
    ],
    ["through a listener", deterministic("emit g()", "on g() { now() }"), "deterministic-broken: g"],
    [
      "reported once, at the cause",
      deterministic("g()", "on g() [deterministic] { now() }"),
      "deterministic-broken: now",
    ],
  );
});

describe("[native]", () => {
  const unsupported = (body: string, marked = body) =>
    [body, native(body, "memory { s: Map }", "on plain() { 1 }"), `native-unsupported: ${marked}`] as const;
  cases(
    [
      "the subset",
      native(
        `let sum = 0
         for i in range(0, n) { if i % 2 == 0 && !false { continue } sum += band(i, 3) }
         while [loop_bound(9)] sum > 0 { sum = idiv(sum, 2) }
         write_str("{sum}" + to_string(len("a")))
         return g(sum) + sqrt(x).floor()`,
        "on g(n: Int) [native] { n }",
      ),
    ],
    unsupported("[n, [n]]"),
    unsupported("y => y"),
    unsupported('"a"[0]'),
    unsupported("match n { _ -> 1 }", "match"),
    unsupported("try { 1 }", "try"),
    unsupported("require n > 0 else Bad", "require"),
    unsupported("s.get(1)", "get"),
    unsupported("print(n)", "print"),
    unsupported("plain()", "plain"),
    unsupported("for i in range(0, n, 2) {}", "range"),
    unsupported("let r = range(0, n)", "range"),
    unsupported("for i in range(0, len([n])) {}", "[n]"),
    ["a List parameter", app("on f(xs: List<Int>) [native] { 1 }"), "native-unsupported: List<Int>"],
    ["Int / Int", native("let m = n + 1\nabs(m) / 2"), "native-int-division: abs(m) / 2"],
    ["Int /= Int", native("n /= 2"), "native-int-division: n /= 2"],
    ["a Float on either side", native("x / 2 + n / 2.0 + to_float(n) / n")],
    ["Int / Int in an ordinary handler", app("on f(n: Int) { n / 2 }")],
  );
});

describe("buffers", () => {
  const withBuffer = (body: string) => native(`let b = buffer(n)\n${body}`, "on g(n: Int) [native] { n }");
  cases(
    [
      "each kind with its builtins",
      withBuffer(`let f = buffer_f(n)\nh = hashmap()\nlet t = strbuf()
        buf_set(b, 0, b.buf_get(1))\nbuf_set_f(f, 0, x)\nhm_inc(h, 1)\nt |> sb_push("a")\nsb_finish(t)`),
    ],
    ["a new let of the same name", withBuffer("let b = hashmap()\nhm_len(b)")],
    ["returned", withBuffer("return b"), "buffer-escapes: b"],
    ["as the handler's value", withBuffer("if true { b }"), "buffer-escapes: b"],
    ["copied", withBuffer("let c = b"), "buffer-escapes: b"],
    ["passed on", withBuffer("g(b)"), "buffer-escapes: b"],
    ["shown", withBuffer('"{b}"'), "buffer-escapes: b"],
    ["stored in itself", withBuffer("buf_set(b, 0, b)"), "buffer-escapes: b"],
    ["never bound", native("return hashmap()"), "buffer-escapes: hashmap()"],
    ["chosen by an if", native("let b = if true { strbuf() } else { 0 }"), "buffer-escapes: strbuf()"],
    ["given a number", withBuffer("b = 1"), "buffer-rebound: b"],
    ["given another buffer", withBuffer("b = buffer(1)"), "buffer-rebound: b"],
    ["put in a parameter", native("n = buffer(1)"), "buffer-rebound: n"],
    ["of another kind", withBuffer("hm_len(b)"), "buffer-expected: b"],
    ["no buffer at all", native("buf_get(n, 0)"), "buffer-expected: n"],
    ["an undefined one", native("buf_get(nothing, 0)"), "undefined-variable: nothing"],
    ["in an ordinary handler's lambda", app("on f() { map([1], n => buffer(n)) }"), "buffer-outside-native: buffer"],
    ["in a test rule", tests("assert strbuf() != ()"), "buffer-outside-native: strbuf"],
    ["a handler of that name", app("on buffer(n: Int) { n }", "on f() { buffer(1) }")],
  );
});
