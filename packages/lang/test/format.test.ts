import { expect, test } from "vitest";
import { memoryFiles } from "../src";
import { format } from "../src/format";

function formatted(source: string) {
  const result = format("app.cell", memoryFiles({ "app.cell": source }));
  if (!result.ok) throw new Error(result.diagnostics[0]?.message);
  expect(format("app.cell", memoryFiles({ "app.cell": result.text }))).toEqual({ ...result, changed: false });
  return result.text;
}

/** The lines of a handler's body after formatting, without their two levels of indentation. */
function body(code: string) {
  const lines = formatted(`cell A {\non f() {\n${code}\n}\n}`).split("\n");
  return lines.slice(2, -3).join("\n").replace(/^ {8}/gm, "");
}

test.each([
  ["let a=-b- -1*(c+d)%2", "let a = -b - -1 * (c + d) % 2"],
  ["x . a [ 0 ]+=f ( 1 ,[ 2,3 ] , ) ?", "x.a[0] += f(1, [2, 3],)?"],
  ["return ! a&&b<c||d>-e", "return !a && b < c || d > -e"],
  ["a? ? ?? - - b", "a? ? ?? - -b"],
  ["for[ loop_bound ( 3 ) ]x in[1]{ }", "for [loop_bound(3)] x in [1] {}"],
  ["if(a){P{x:1,y:r? z:2}}else{( )}", "if (a) { P { x: 1, y: r? z: 2 } } else { () }"],
  [
    "match(x){T : : V{a,..}->1 -3 .. -1->2 {k:W ( n )}->3}",
    "match (x) { T::V { a, .. } -> 1 -3..-1 -> 2 { k: W(n) } -> 3 }",
  ],
  ['xs|>map(x=>"{ x+1 }  {{")', 'xs |> map(x => "{ x+1 }  {{")'],
  ["f( /* a */1/* b */ ,2)/2%", "f(/* a */ 1 /* b */, 2) / 2%"],
])("spaces: %s", (before, after) => expect(body(before)).toBe(after));

test.each([
  ["a block of several lines has a statement on each", "if a { b c\nd }", "if a {\n    b\n    c\n    d\n}"],
  ["braces and else move up", "if a\n{\nb\n}\nelse\n{\nc\n}", "if a {\n    b\n} else {\n    c\n}"],
  ["short branches stay in a column", "if a { b }\n  else { c }", "if a { b }\nelse { c }"],
  ["or hang under their let", "let x = if a { b }\nelse { c }", "let x = if a { b }\n    else { c }"],
  ["blank lines", "\n\na\n\n\n\nb\n\n", "a\n\nb"],
  ["arguments keep their rows", 'map(\n"a", 1\n, "b", 2)', 'map(\n    "a", 1,\n    "b", 2\n)'],
  ["a closing bracket follows the opening one", "f(a,\nb\n)", "f(a,\n    b)"],
  ["a record over several lines", "P { a: 1,\nb: 2 }", "P {\n    a: 1,\n    b: 2\n}"],
  ["a bracket on a new line starts something new", "let x = f\n(1)\n[2]", "let x = f\n(1)\n[2]"],
  ["a minus on a new line does not", "let x = a\n-b", "let x = a\n    - b"],
  ["a pipe", "xs\n|> map(x => {\nx\n})\n.first", "xs\n    |> map(x => {\n        x\n    })\n        .first"],
  ["a long condition", "if a &&\nb {\nc\n}", "if a &&\n    b {\n    c\n}"],
  ["a long require", 'require a\nelse Bad "no"', 'require a\n    else Bad "no"'],
  ["remarks line up", 'a   // 1\nf("界")// 2\n\nb   // 3', 'a       // 1\nf("界") // 2\n\nb // 3'],
  ["comments hold their place", "if a { // 1\n// 2\n}\n// 3\nelse {}", "if a { // 1\n    // 2\n}\n// 3\nelse {}"],
  ["a block comment moves as one", "  /* a\n   * b\n   */\nc", "/* a\n * b\n */\nc"],
  ["a long string moves with its code", 'x = """\na\n\n  {b}\n  """', 'x = """\n    a\n\n      {b}\n"""'],
])("%s", (_, before, after) => expect(body(before)).toBe(after));

test("strings that would change if they moved stay where they are", () => {
  for (const text of ['"a\n  b"', '"""a\n  b"""', '"""\n  \n"""']) {
    expect(formatted(`cell A { on f() { ${text} } }`)).toBe(`cell A { on f() { ${text} } }\n`);
  }
});

test("declarations", () => {
  const source = `use lib : : a use b / c
cell agent A[model:small]{memory{m:Map < String,List<Int> >[ttl (1h)]
invariant m>=0}
// The life of one.
state s:T{initial:a *->b except[a] a->c{guard{n>0}}}
scale{memory:4 Gi}
on f( a:Int )[task]{1} on g(){2}}
cell test T{assert 1==1}`;
  expect(formatted(source)).toBe(`use lib::a
use b/c

cell agent A [model: small] {
    memory {
        m: Map<String, List<Int>> [ttl(1h)]
        invariant m >= 0
    }

    // The life of one.
    state s: T { initial: a * -> b except [a] a -> c { guard { n > 0 } } }
    scale { memory: 4Gi }
    on f(a: Int) [task] { 1 }
    on g() { 2 }
}

cell test T { assert 1 == 1 }
`);
});

test.each([
  ["", ""],
  ["\n \n", ""],
  ["// About the file.\n\n\ncell A {}\n\n\n", "// About the file.\n\ncell A {}\n"],
  ["\n/* a */ cell A {}", "/* a */ cell A {}\n"],
  ["\n\n  // only this  ", "// only this\n"],
  ["\uFEFFcell A{\r\n\ton f(){1}\n}", "\uFEFFcell A {\r\n    on f() { 1 }\r\n}\r\n"],
  ["cell A{ // a\ron f(){1}\r}", "cell A { // a\n    on f() { 1 }\n}\n"],
])("a file saved as %j", (before, after) => expect(formatted(before)).toBe(after));

test("only a file that parses is formatted, and its names need not resolve", () => {
  const codesOf = (files: Record<string, string>) => {
    const result = format("app.cell", memoryFiles(files));
    return result.ok ? [] : result.diagnostics.map(({ code }) => code);
  };
  expect(codesOf({ "app.cell": "use nothing cell A { on f() { nobody } }" })).toEqual([]);
  expect(codesOf({ "app.cell": "cell A { on f() { 1; } }" })).toEqual(["semicolon"]);
  expect(codesOf({ "app.cell": "// caf\uFFFD" })).toEqual(["file-not-utf8"]);
  expect(codesOf({})).toEqual(["file-not-found"]);
});
