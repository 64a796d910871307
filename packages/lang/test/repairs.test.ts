import { expect, test } from "vitest";
import { checked } from "./support";

/** The text after the repair of its first diagnostic. */
function repaired(source: string) {
  const edits = checked(source).diagnostics[0]?.repair?.edits;
  return edits?.reduceRight(
    (text, { span, text: put }) => text.slice(0, span.start) + put + text.slice(span.end),
    source,
  );
}

const inHandler = (code: string) => `cell A { on f(total: Int) { ${code} } }`;
const inCell = (code: string) => `cell A { ${code} }`;
const SIZES = "cell type Size { variants { Small Big(Int) Odd { why: String } } }\n";

test.each([
  ...[
    ["totl", "total"],
    ['"{totl} totl"', '"{total} totl"'],
    ["lenn([])", "len([])"],
    ["total;", "total"],
    ["null", "()"],
    ["True", "true"],
    ["if true and false {}", "if true && false {}"],
    ["if true {} elif false {}", "if true {} else if false {}"],
    ["total === 1", "total == 1"],
    ["if total = 1 {}", "if total == 1 {}"],
    ["const n = 1", "let n = 1"],
    ["let n: Int = 1", "let n = 1"],
    ["'a b'", '"a b"'],
    ["“it’s”", '"it’s"'],
    ["‘it’s’", '"it’s"'],
    ['„a b"', '"a b"'],
    ["total – 1", "total - 1"],
    ["total ≥ 1", "total >= 1"],
    ["match total { 1 –> 2 }", "match total { 1 -> 2 }"],
    ["len（[])", "len([])"],
    ['f"{total}"', '"{total}"'],
    ["# why\n", "// why\n"],
    ["match total { 1 => 2 }", "match total { 1 -> 2 }"],
    ["match total { 1 -> 2, _ -> 3 }", "match total { 1 -> 2 _ -> 3 }"],
    ["require total > 0", "require total > 0 else refused"],
  ].map((pair) => pair.map(inHandler)),
  ...[
    ["on f(n) { n }", "on f(n: Any) { n }"],
    ["on f() -> Int { 1 }", "on f() { 1 }"],
    ["on f() [natve] { 1 }", "on f() [native] { 1 }"],
    ["memry {}", "memory {}"],
    ["state s { initial = a a -> b }", "state s { initial: a a -> b }"],
    [
      'state s { a -> paid } on f() { transition(1, "payd") }',
      'state s { a -> paid } on f() { transition(1, "paid") }',
    ],
    ["face { signal go(n: Int) }", 'face { signal go(n: Int) } on go(n: Int) { fail("unhandled") }'],
  ].map((pair) => pair.map(inCell)),
  ["cell type T { variants { small } }", "cell type T { variants { Small } }"],
  [
    `${SIZES}cell A { on f(s: Size) { match s {\r\n  Small -> 1 // one\r\n} } }`.replace("}\ncell", "}\r\ncell"),
    `${SIZES.trim()}\r\ncell A { on f(s: Size) { match s {\r\n  Small -> 1 // one\r\n` +
      '  Big(_) -> fail("unhandled")\r\n  Odd { why } -> fail("unhandled")\r\n} } }',
  ],
])("%s", (before = "", after = "") => {
  expect(repaired(before)).toBe(after);
  expect(checked(after).diagnostics).toEqual([]);
});

test.each(["nothing_like_it", "'{total}'", "let a = total; -1", "total ** 2"])("%s has no sure repair", (code) => {
  expect(checked(inHandler(code)).diagnostics).not.toEqual([]);
  expect(repaired(inHandler(code))).toBeUndefined();
});
