import { describe, expect, test } from "vitest";
import { app, cases } from "../checks/cases";
import { checked, findings, handler } from "../support";

/** The mistake must be all that is said about `code`, and must not hide the one in the next handler. */
function mistakesIn(code: string) {
  const source = `cell App {\n  on run(xs: List, a: Int) {\n    ${code}\n  }\n  on next() { missing }\n}`;
  const found = findings(source);
  expect(found.pop()).toBe("undefined-variable: missing");
  return { found, fix: checked(source).diagnostics[0]?.fix };
}

describe("habits from Python and TypeScript get the Soma form", () => {
  test.each([
    ["return null", "null-literal: null", "()"],
    ["return None", "null-literal: None", "()"],
    ["return True", "foreign-keyword: True", "true"],
    ['return {"k": 1, j: 2}', "map-literal: {", "map("],
    ["xs |> map(x => {k: x})", "map-literal: {", "map("],
    ["return a > 0 ? a : 0", "ternary: ?", "else"],
    ["return 1;", "semicolon: ;", ""],
    ["def f(x):\n        return x", "foreign-function: def", "on "],
    ["function f(x) { return x }", "foreign-function: function", "on "],
    ["xs |> map(lambda x: x)", "foreign-function: lambda", "=>"],
    ["xs |> map((x, y) => x)", "lambda-parameter-list: (x, y)", "=>"],
    ["const x = 1\nreturn x", "foreign-keyword: const", "let"],
    ["let mut x = 1\nreturn x", "foreign-keyword: mut", "let"],
    ["let x: Int = 1\nreturn x", "typed-let: : Int", "let x ="],
    ["if a > 0 and a < 9 { }", "foreign-keyword: and", "&&"],
    ["if not a { }", "foreign-keyword: not", "!a"],
    ["if a is () { }", "foreign-keyword: is", "=="],
    ["if a in xs { }", "foreign-construct: in", "contains"],
    ["if a = 1 { }", "foreign-operator: =", "=="],
    ["if a > 0 { } elif a < 0 { }", "foreign-keyword: elif", "else if"],
    ["if a > 0:\n        a = 1\n    else:\n        a = 2", "colon-block: :", "{"],
    ["for (const x of xs) { print(x) }", "foreign-operator: (", "for x in xs"],
    ["for i in 0..3 { print(i) }", "foreign-operator: ..", "range"],
    ["return [x for x in xs]", "foreign-construct: for", "map("],
    ["return await next()", "foreign-construct: await", "call alone"],
    ["assert a > 0", "foreign-construct: assert", "require"],
    ["return xs[1:]", "foreign-operator: :", "slice"],
    ["a++", "foreign-operator: ++", "+= 1"],
    ["a %= 2", "foreign-operator: %=", "x = x % y"],
    ["return a ** 2", "foreign-operator: **", "pow"],
    ["return a ^ 2", "foreign-operator: ^", "bxor"],
    ["return a === 2", "foreign-operator: ===", "=="],
    ["return true & false", "foreign-operator: &", "&&"],
    ["return 'a'", "foreign-string: 'a'", '"'],
    ["return “a b”", "foreign-string: “a b”", '"'],
    ['return f"{a}"', "foreign-string: f", '"'],
    ["# it's a comment", "foreign-comment: #", "//"],
    ['raise ValueError("x")', "foreign-keyword: raise", "fail("],
    ["try { a } catch (e) { e }", "foreign-keyword: catch", "r.error"],
    ["console.log(a)", "foreign-keyword: console", "print"],
    ["switch (a) { case 1: return 1 }", "foreign-keyword: switch", "match"],
    ["match a { 1 => 2 }", "arrow-in-arm: =>", "->"],
    ["match a { 1 -> 2, _ -> 3 }", "comma-between-arms: ,", ""],
    ["match a { 1 -> return 2 }", "statement-needs-braces: return", "{"],
  ])("%j", (code, finding, form) => {
    expect(mistakesIn(code)).toEqual({ found: [finding], fix: expect.stringContaining(form) });
  });

  cases(
    ["their words are still names", handler("let not = 1 let self = not let pass = self return pass")],
    ["and are not blamed for another mistake", app("state m { new => open }"), "unexpected-token: =>"],
    [
      "a method in Python's style",
      "cell App {\n  def f(x):\n    return x\n  on g() { }\n}",
      "foreign-function: def",
      "untyped-parameter: x",
      "colon-block: :",
    ],
  );
});

describe("recovery", () => {
  test.each([
    ["let x =\nlet y = 2", "unexpected-token: let"],
    ["let x = (1 +\nreturn x", "unexpected-token: return"],
    ["let x = [1, 2\nreturn x", "unexpected-token: return"],
    ["let [p, q] = xs\nreturn p", "unexpected-token: ["],
    ["print(max(a, 1)", "unexpected-token: }"],
    ["print(a))", "unexpected-token: )"],
    ["if a > 0 { return 1", "unclosed-bracket: {"],
    ["require a > 0\nreturn a", "require-without-else: require a > 0"],
    ["match a { 1 -> * 2 -> 3 }", "unexpected-token: *"],
  ])("%j is one mistake", (code, finding) => expect(mistakesIn(code).found).toEqual([finding]));

  cases(
    [
      "each statement's mistake is reported",
      handler("let a = *\nlet b = 1;\nprint(a,, b)\nreturn b +"),
      "unexpected-token: *",
      "semicolon: ;",
      "unexpected-token: ,",
      "unexpected-token: }",
    ],
    [
      "each section's too",
      app("memory { a Map }", "state m { initial = a\na -> b when x }", "on f(n) -> Int { n }", "memroy { }"),
      "unexpected-token: a",
      "initial-without-colon: =",
      "guard-without-block: when",
      "untyped-parameter: n",
      "handler-return-type: -> Int",
      "unexpected-token: memroy",
    ],
    [
      "a mistake that leaves the meaning clear hides no check",
      handler("let a = 1;\nnobody\nbreak"),
      "semicolon: ;",
      "undefined-variable: nobody",
      "jump-outside-loop: break",
    ],
    [
      "a cell left open ends at the next",
      "cell A { on f() { 1 }\ncell B { on g() { y } }",
      "unclosed-bracket: {",
      "undefined-variable: y",
    ],
    [
      "a name that a broken section declares is not missed",
      app("memory { a Map }", "on f() { a.len }"),
      "unexpected-token: a",
    ],
    [
      "a reserved word is named wherever it is a variable",
      handler("let agent = 1\nagent = 2"),
      "reserved-word: agent",
      "reserved-word: agent",
    ],
  );
});
