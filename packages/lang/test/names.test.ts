import { describe, expect, test } from "vitest";
import { type CallTarget, qualifiedName, textOf } from "../src";
import { app, cases, everywhere, tests } from "./checks/cases";
import { checked, handler } from "./support";

const TYPES = "cell type T { variants { Idle Wrap(Int) } }\n";
const OTHER = "cell Other { on helper(n: Int) { n } on sort(xs: List) { xs } on has(a: Int, b: Int) { a } }\n";

describe("a bare name", () => {
  const declarations = "memory { both: Map [persistent] } state m { both -> Idle -> open }";

  test.each([
    ["let both = 1 return both", "local"],
    ["both", "slot"],
    ["Idle", "variant"],
    ["open", "state"],
    ["if true { let open = 1 } return open", "state"],
    ["let open = open", "state"],
  ])("last in `%s` is a %s", (code, kind) => {
    const { program } = checked(TYPES + app(declarations, `on run() { ${code} }`));
    expect([...program.bindings.values()].at(-1)?.kind).toBe(kind);
  });
});

describe("a call", () => {
  function describeTarget(target: CallTarget | undefined): string {
    if (target?.kind === "handler") return qualifiedName(target.handler);
    if (target?.kind === "local" || target?.kind === "value-method") {
      return `${target.kind}, else ${describeTarget(target.otherwise)}`;
    }
    return target?.kind ?? "nothing";
  }

  function lastTarget(source: string) {
    return describeTarget([...checked(source).program.calls.values()].at(-1)?.target);
  }

  test.each([
    ["let Wrap = 1 Wrap(2)", "variant"],
    ["let abs = x => x abs(1)", "local, else App.abs"],
    ["abs(1)", "App.abs"],
    ["1 |> abs", "App.abs"],
    ["1.abs()", "builtin"],
    ["max(1, 2)", "builtin"],
    ["sort([])", "builtin"],
    ["helper(1)", "Other.helper"],
    ["1.helper()", "Other.helper"],
    ["Other.sort([])", "Other.sort"],
    ["let Other = [] Other.sort()", "builtin"],
    ["1.has(2)", "value-method, else Other.has"],
  ])("`%s` reaches %s", (code, target) => {
    expect(lastTarget(TYPES + OTHER + app("on abs(n: Int) { n } on max() { 1 }", `on run() { ${code} }`))).toBe(target);
  });

  test("in a test rule prefers any cell's handler to a builtin", () => {
    expect(lastTarget(OTHER + tests("assert sort([]) == []"))).toBe("Other.sort");
  });
});

describe("scope", () => {
  cases(
    ["a let ends with its block", handler("if true { let a = 1 } return a"), "undefined-variable: a"],
    ["an assignment makes a variable for the whole handler", handler("if true { a = 1 } return a")],
    ["a compound assignment does not", handler("a += 1"), "undefined-variable: a"],
    ["nor does one to a field", handler("a.b = 1"), "undefined-variable: a"],
    ["a loop variable ends with the loop", handler("for i in [] { } return i"), "undefined-variable: i"],
    ["a binding ends with its arm", handler("match 1 { n if n > 0 -> n _ -> n }"), "undefined-variable: n"],
    ["a lambda cannot name itself", handler("let f = x => f(x)"), "undefined-function: f"],
    ["a lambda's assignments stay inside", handler("let f = x => { y = x } return y"), "undefined-variable: y"],
    ["a callee sees no caller's variable", app("on f() { let a = 1 g() } on g() { a }"), "undefined-variable: a"],
    ["a handler is no value", app("on f(n: Int) { [1] |> map(f) }"), "handler-as-value: f"],
    [
      "append is push, on its own variable only",
      handler("xs = append(xs, 1) let ys = append(xs, 1)", "xs: List"),
      "undefined-function: append",
    ],
    ["a slot is private", `cell B { memory { s: Map } }${handler("s.len")}`, "slot-of-another-cell: s"],
    ["but not to a test", `cell B { memory { s: Map } }${tests("assert s.len == B.s.len")}`],
    ["a rule sees earlier lets only", tests("let a = 1", "assert a == b", "let b = 1"), "undefined-variable: b"],
    [
      "a test cell's handler is its own",
      `cell test T { on h() { 1 } assert h() == 1 }${handler("h()")}`,
      "undefined-function: h",
    ],
    ["a cell's missing handler", OTHER + handler("Other.helpr(1)"), "undefined-handler: helpr"],
    ["a missing method", handler("[1].frob()"), "undefined-method: frob"],
    [
      "a misspelt receiver is the only mistake",
      app("memory { rows: Map } on f() { rosw.set(1, 2) }"),
      "undefined-variable: rosw",
    ],
    [
      "names that JavaScript objects have",
      handler("constructor + toString()"),
      "undefined-variable: constructor",
      "undefined-function: toString",
    ],
  );
  everywhere("an undefined function", "nobody()", "undefined-function: nobody");

  test("a near name is suggested, and inside try it is only a warning", () => {
    const { program, diagnostics } = checked(handler("try { amuont }", "amount: Int"));
    expect(program.valid).toBe(true);
    expect(diagnostics).toMatchObject([
      { severity: "warning", fix: expect.stringContaining("Did you mean `amount`?") },
    ]);
  });

  test("a lambda copies just the variables that it mentions", () => {
    const { program } = checked(handler("let c = 1 return x => y => a + x + y", "a: Int, b: Int"));
    const inputs = [...program.lambdas].map(([{ span }, body]) => [
      textOf(span)[0],
      ...body.inputs.map(({ name }) => name),
    ]);
    expect(inputs).toEqual([
      ["x", "a"],
      ["y", "a", "x"],
    ]);
  });
});
