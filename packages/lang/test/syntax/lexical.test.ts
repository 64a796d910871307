import { describe, expect, test } from "vitest";
import { app, cases } from "../checks/cases";
import { findings, handler } from "../support";
import { shapeOf } from "./shape";

test.each([
  ["1_000 007 0xFF 0b1_01 123456789012345678901234567890", "1000; 7; 255; 5; 123456789012345678901234567890"],
  ["1.5 2e3 1E-2 2.5e+1 1_0.2_5", "1.5f; 2000f; 0.01f; 25f; 10.25f"],
  ["[-0.0, -3]", "(list -0f -3)"],
  ["2.abs()", "abs(2)"],
  ["5ms 1.5s 2min 1h 1d 1year 2years", "5; 1500; 120000; 3600000; 86400000; 31557600000; 63115200000"],
  ["4.35s 0.0009s", "4350; 0"],
  ["5sec 3 s", "5; sec; 3; s"],
  ["12% 0.5%", "12f; 0.5f"],
  ["[12%5, 12%n, 12%_n, 12%(n), 12 % 5]", "(list (% 12 5) (% 12 n) (% 12 _n) (% 12 n) (% 12 5))"],
  ["a // b\n/* c /* nested */ d */ e /* // */ f", "a; e; f"],
  ["a // a lone CR ends the line\rb", "a; b"],
  ['"// no /* comment ; # @ \' &"', "‹// no /* comment ; # @ ' &›"],
  [String.raw`"\n\t\r\"\\ \u{e9}\u{1F600} \d\u"`, '‹\n\t\r"\\ é😀 \\d\\u›'],
  ['"two\n  lines" ""', "‹two\n  lines›; ‹›"],
  [String.raw`"""a "b" \n"""`, String.raw`‹a "b" \n›`],
  ['"""\n    a\n\n      b\n  """', "‹a\n\n  b›"],
  ['"""\n\n\ta\n\n"""', "‹\na\n›"],
  ['"""  a\n   b"""', "‹a\n b›"],
])("%j reads as %j", (code, shape) => expect(shapeOf(code)).toBe(shape));

describe("interpolation", () => {
  test.each([
    ...["p { margin: 0 }", "x{2,4}", "{}", "{ }", "{7}", "{n = 1}", "{a +}", "{a; b}", "no opener }}", "a { b"].map(
      (text) => [text, text],
    ),
    ["td { width: {w}px; }", "td { width: ⟦w⟧px; }"],
    [String.raw`{\"box\": {\"w\": {w}}}`, '{"box": {"w": ⟦w⟧}}'],
    ["{{w}} is { w * 2 }", "{w} is ⟦(* w 2)⟧"],
    ["{{{w}}}", "{⟦w⟧}"],
    ["{a}}} {{", "⟦a⟧} {"],
    [String.raw`{if w > 5 { \"wide\" } else { \"slim\" }}`, "⟦(if (> w 5) {‹wide›} {‹slim›})⟧"],
    [String.raw`{\"a: b\"}`, "⟦‹a: b›⟧"],
    ["{f(P { x: 1 })}", "⟦f((record 1))⟧"],
    ["go() { launch() }", "go() ⟦launch()⟧"],
    [String.raw`\u{7b}w}`, "⟦w⟧"],
  ])("%s", (text, shape) => expect(shapeOf(`"${text}"`)).toBe(`‹${shape}›`));

  cases(
    ["two expressions in a hole", handler('"{a b}"', "a: Int, b: Int"), "several-expressions-in-hole: a b"],
    ["a hole after escapes", handler(String.raw`"\t\u{1F600}\"{nobody}"`), "undefined-variable: nobody"],
    ["a hole in trimmed text", handler('"""\r\n   a\r\n    {1 + nobody}\r\n   """'), "undefined-variable: nobody"],
    ["a require's detail", handler('require true else No "{nobody}"'), "undefined-variable: nobody"],
    ["not in a pattern", handler('match "a" { "{x}" -> 1 "{y}" + rest -> 2 }')],
    ["not after matching", 'cell test T { rules { assert_fails 1 / 0 matching "{x}" } }'],
    ["not in a face", app('face { promise "{x}" tool f() "{y}" } on f() { 1 }')],
  );
});

describe("words", () => {
  const reserved = `agent assert await break catch cell continue else false for given if in interior let mutex_group on
    promise require return tool true try use where while`;
  const soft = `after backend builtin check checker connect contradicts cost effect emit ensure every face guard implies
    initial matches memory native property protocol requires rules runtime scale signal start state test type variants
    invariant except mock forall final prove`;

  test.each(reserved.split(/\s+/))("%s is never a name", (word) => {
    expect(findings(handler(`let ${word} = m.${word}`, "m: Map"))).toEqual(Array(2).fill(`reserved-word: ${word}`));
  });

  test.each(soft.split(/\s+/))("%s names a variable, a field, a slot, a state and a handler", (w) => {
    const body = `${w} = [1]\n${w}[0] = 2\n${w}.a = 3\n${w} += 1\nrequire true else ${w}\nreturn P { ${w}: ${w}.${w} }`;
    const machine = `state m { initial: ${w}\n${w} -> b\nb -> ${w}\n${w} -> c }`;
    const source = `cell A { ${machine} on ${w}(${w}: Any) { ${body} } } cell B { memory { ${w}: Map } }`;
    expect(findings(source)).toEqual([]);
  });

  cases(
    [
      "match names a field, a state and a handler",
      app(
        "state m { a -> match }",
        "on match(m: Map) { m.match }",
        'on run() { transition("1", match) return match(map()) }',
      ),
    ],
    ...["let match = 1", "match = 1", "for match in [] { }", "match => 1", "match 1 { match -> 1 }"].map(
      (code) => [`but no variable: ${code}`, handler(code), "reserved-word: match"] as const,
    ),
    ["nor a parameter", handler("1", "match: Int"), "reserved-word: match"],
    ["a variable may be capitalised", handler("let K = 3 return K")],
    ["a variant must be", "cell type T { variants { idle } }", "lower-case-variant: idle"],
  );
});

describe("lexical errors", () => {
  cases(
    ["a character of no token", app("@cached on run() { 1 }"), "unexpected-character: @"],
    ["an invisible one", handler("return 1\u200b + 1"), "unexpected-character: \u200b"],
    ["a word with an accent", handler("let café = 1"), "unexpected-character: é"],
    ["a sign that is not the minus", handler("return 1 \u2212 2"), "look-alike-character: \u2212"],
    ["an escape that is no character", handler(String.raw`"\u{D800}"`), String.raw`invalid-escape: \u{D800}`],
    ["an open string", handler('return "a'), 'unclosed-string: "'],
    ["an open long string", handler('return """a"'), 'unclosed-string: """'],
    ["an open comment", handler("/* a /* b */"), "unclosed-comment: /*"],
  );
});
