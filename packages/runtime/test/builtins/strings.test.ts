import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Float } from "../../src/values/value";
import { table } from "../table";
import { builtins, SEEDED } from "./library";

describe("cutting and joining", () => {
  table`
    [concat([1], [2]), concat("a", 1), concat([1], "a")] ⟶ [[1, 2], "a1", "[1]a"]
    [split("a,,b,", ","), split("", ","), split("a😀", ""), split("a.b", ".")] ⟶ [["a", "", "b", ""], [""], ["a", "😀"], ["a", "b"]]
    split(1, ",") ⟶ raises type: split() expects a String, got Int 1
    split(shl(1, 16777215), ",") ⟶ raises type: split() expects a String, got Int <16777216 bits>
    [fields(" a \t\n b\u{85}c "), fields("  ")] ⟶ [["a", "b", "c"], []]
    [word_count("The the\nend"), par_word_count(["a", map("content", "b A")])] ⟶ [{"the": 2, "end": 1}, {"a": 2, "b": 1}]
    word_count([1]) ⟶ raises type
    [join([1, "a", ()], "-"), join(["a", "b"]), join([], ",")] ⟶ ["1-a-null", "ab", ""]
    [replace("aaa", "aa", "$&"), replace("a😀", "", "-")] ⟶ ["$&a", "-a-😀-"]
    [contains("a12", 12), contains("a", ""), starts_with("ab", "a"), ends_with("ab", "a")] ⟶ [true, true, true, false]
    starts_with("1", 1) ⟶ raises type
    [index_of("😀ab", "b"), index_of("a", "z"), index_of("a", "")] ⟶ [2, -1, 0]
    [substring("😀abc", 1, 3), substring("abc", -2, 99), substring("abc", 2, 1), substring("😀", 5, 9)] ⟶ ["ab", "abc", "", ""]
    substring("abc", 0.0, 1) ⟶ raises type
    substring("abc", 0, ipow(2, 64)) ⟶ raises range
    [trim("\u{a0} a b\n"), trim("😀xa😁x😀", "x😀"), trim("xx", "x"), trim(" a", "")] ⟶ ["a b", "a😁", "", " a"]
    [lowercase("ÉA"), uppercase("straße"), uppercase(true)] ⟶ ["éa", "STRASSE", "TRUE"]
    [pad_left(7, 3, "0"), pad_right("😀", 4, "a😁"), pad_left("a", 2, ""), pad_left("abc", -1)] ⟶ ["007", "😀a😁a", " a", "abc"]
    escape_html("<a b=\"c\">&'") ⟶ &lt;a b=&quot;c&quot;&gt;&amp;&#39;
    [chr(128512), ord("😀a")] ⟶ ["😀", 128512]
    chr(55296) ⟶ raises type
    chr(1114112) ⟶ raises type
    ord("") ⟶ raises type
    [str_len("aé😀"), str_at("aé", 1), str_at("ab", 1), str_eq("a", "a")] ⟶ [7, 195, 98, true]
    str_at("é", 2) ⟶ raises index
    str_at("a", -1) ⟶ raises index
    str_eq("1", 1) ⟶ raises type
  `;
});

describe("limits", () => {
  table`
    pad_left("", 100000001) ⟶ raises range: a String may hold at most 100,000,000 characters
    let s = pad_left("", 50000001)  concat(s, s) ⟶ raises range
    let s = pad_left("", 1000000)  replace(s, " ", s) ⟶ raises range
    let s = pad_left("", 1000000)  replace(s, "", s) ⟶ raises range
    join(range(0, 1000), pad_left("", 1000000)) ⟶ raises range
    render(pad_left("", 3000, "{{k}}"), "k", pad_left("", 1000000)) ⟶ raises range
    regex_replace(pad_left("", 1000), " ", pad_left("", 1000000)) ⟶ raises range
    format("%999999999999d", 1) ⟶ raises range
    split(pad_left("", 10000001), "") ⟶ raises range
    split(pad_left("", 10000000), " ") ⟶ raises range
  `;
});

describe("format and render", () => {
  table`
    format("%d|%5d|%-5d|%05d|%d%%", 1, 2, 3, -4, -2.9, "spare") ⟶ 1|    2|3    |-0004|-2%
    format("%s|%.2s|%4s|%-04s|", [1], "😀bc", "😀", "a") ⟶ [1]|😀b|   😀|a   |
    format("%f|%.2f|%08.1f|%.0f|%05f", 1, 2.675, -1.25, 0.5, 1.0 / 0) ⟶ 1.000000|2.68|-00001.3|1|  inf
    format("%e|%.1e|%.0e|%.2e|%.1e", 1234.5, 0.000999, 2.5, 0, ipow(10, 400)) ⟶ 1.234500e+03|1.0e-03|2e+00|0.00e+00|1.0e+400
    len(format("%.1000f", 1)) ⟶ 1002
    format("%.1001f", 1) ⟶ raises range
    format("%d %d", 1) ⟶ raises type
    format("%x", 1) ⟶ raises type
    format("100%") ⟶ raises type
    format("%d", "1") ⟶ raises type
    render("{{a}} {{b}} {{c}} {{{{a}}}}", "a", "{{b}}", "b", 2) ⟶ {b} 2 {c} {{b}}
    render("{{a}}", "a") ⟶ raises type
    render_each([map("n", 1), 5, map("n", "<")], "[{{n}}]") ⟶ [1][<]
  `;

  test("%e gives the digits of the exact value", () => {
    const property = fc.property(fc.double({ min: 1e-300, max: 1e300, noNaN: true }), (value) => {
      const expected = value.toExponential(100).replace(/e([+-])(\d)$/, "e$10$2");
      expect(builtins.format("%.100e", new Float(value)).slice(0, 90)).toBe(expected.slice(0, 90));
    });
    fc.assert(property, SEEDED);
  });
});

describe("regexes", () => {
  table`
    [regex_match("abc", "b+"), regex_match("abc", "^b"), regex_match("É", "(?i)é"), regex_match("😀", "^.$")] ⟶ [1, 0, 1, 1]
    [regex_count("aaaa", "aa"), regex_count("a😀xb", "x*"), regex_count("a\nb", "(?m)^.")] ⟶ [2, 4, 2]
    [regex_count("été ٣", "\w+"), regex_count("1٣", "\d"), regex_count("\u{a0}", "\s"), regex_count("é-", "\W")] ⟶ [2, 2, 1, 1]
    [regex_replace("é1_-", "[^\W\d]", "x"), regex_replace("é1 -", "[\w-]", "x"), regex_replace("a]", "[]\S]", "x")] ⟶ ["x1x-", "xx x", "xx"]
    [regex_match("α", "\p{{Greek}}"), regex_match("α", "\p{{Script=Greek}}"), regex_match("é", "\\u00e9"), regex_match("a", "[[:alpha:]]")] ⟶ [1, 1, 1, 1]
    regex_match("ab 1", "(?x) a b \  # then a digit\n \d") ⟶ 1
    [regex_match("café", "\bcaf\b"), regex_match("un été", "\bété\b"), regex_match("ÉTÉ", "(?i)\bété\b")] ⟶ [0, 1, 1]
    regex_replace("😀 naïve, 𝐀b", "\b(\w)(\w*)\b", "$2$1") ⟶ 😀 aïven, b𝐀
    regex_replace("2024-06", "(?P<y>\d+)-(?<m>\d+)", "$m/$y $1 $$ $9$none $0 $") ⟶ 06/2024 2024 $  2024-06 $
    regex_replace("ab", "(a)|(z)", "${"$"}{{1}}x$1x$2") ⟶ axb
    regex_match(pad_left("", 50000, "a"), "^(a+)+b") ⟶ 0
    regex_match("a", "(") ⟶ raises type: invalid regex '(': missing closing )
    regex_match("a", "[a") ⟶ raises type
    regex_match("a", "a(?=b)") ⟶ raises type: invalid regex 'a(?=b)': lookaround is not supported
    regex_match("a", "(?<!b)a") ⟶ raises type
    regex_match("a", "(a)\1") ⟶ raises type
    regex_match("a", "[a-z&&b]") ⟶ raises type
    regex_match("a", pad_left("", 700, "a{{1000}}")) ⟶ 0
    regex_match("a", pad_left("", 707, "a{{1000}}")) ⟶ raises range
    regex_match("a", "(?:" + pad_left("", 101, "a") + "){{2,1000}}") ⟶ raises range
    regex_match("a", pad_left("", 10001, "a")) ⟶ raises range
    range(0, 300) |> map(n => regex_match("7", "^{n}$")) |> sum() ⟶ 1
  `;

  test("word boundaries fall where a Unicode-aware backtracking engine puts them", () => {
    const [behind, ahead] = ["(?<=[\\p{L}_])", "(?=[\\p{L}_])"];
    const boundary = `(?:${behind}(?![\\p{L}_])|(?<![\\p{L}_])${ahead})`;
    const pattern = fc.string({ unit: fc.constantFrom("\\b", "é", "a+", ".", "[^a]", "(é|-)", " ?"), maxLength: 4 });
    const subject = fc.string({ unit: fc.constantFrom(..."aéß𝐀_ -😀\n") });
    const property = fc.property(pattern, subject, (start, text) => {
      const reference = new RegExp(`${start}\\b.`.replaceAll("\\b", boundary), "gu");
      expect(builtins.regex_replace(text, `${start}\\b.`, "<$0>")).toBe(text.replace(reference, "<$&>"));
    });
    fc.assert(property, { ...SEEDED, numRuns: 300 });
  });
});

describe("hashing and secrets", () => {
  table`
    sha256("abc") ⟶ ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
    hmac_sha256("key", "The quick brown fox jumps over the lazy dog") ⟶ f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8
    sha256(()) ⟶ raises type
    hmac_sha256((), "a") ⟶ raises type
    [secure_eq("a", "a"), secure_eq("a", "ab")] ⟶ [true, false]
    secure_eq((), ()) ⟶ raises type
    [len(random_token()), len(random_token(1024)), random_token() == random_token()] ⟶ [64, 2048, false]
    random_token(0) ⟶ raises range
    random_token(1025) ⟶ raises range
  `;
});
