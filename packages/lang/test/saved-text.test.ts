import { describe, expect, test } from "vitest";
import { diagnosticToJson } from "../src";
import { checked, findings, handler, printed } from "./support";
import { shapeOf } from "./syntax/shape";

const BROKEN = 'cell App { let\n  on run() {\n    // é\n    print("""\n      a {nobody}\n    """)\n    1;\n  }\n}\n';
const MISSPELT = BROKEN.replace(" let", "");

describe.each([
  ["a byte order mark", (text: string) => `\uFEFF${text}`],
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["lone CRs", (text: string) => text.replaceAll("\n", "\r")],
  ["no final line break", (text: string) => text.trimEnd()],
])("a file with %s", (_, save) => {
  test.each([BROKEN, MISSPELT])("gets the same diagnostics, printed and as data", (text) => {
    expect(findings(text)).toHaveLength(2);
    expect(printed(save(text))).toBe(printed(text));
    expect(checked(save(text)).diagnostics.map(diagnosticToJson)).toEqual(
      checked(text).diagnostics.map(diagnosticToJson),
    );
  });
});

test.each(["\r\n", "\r"])("%j reads as LF inside strings", (ending) => {
  expect(shapeOf('"a\nb" """\n  c\n  d\n  """ "\\r\n"'.replaceAll("\n", ending))).toBe("‹a\nb›; ‹c\nd›; ‹\r\n›");
});

test.each([
  ["accents", '"é"', 3, 3],
  ["a combining accent", '"e\u0301"', 3, 4],
  ["CJK", '"日本"', 6, 4],
  ["an emoji", '"😀"', 4, 3],
  ["a tab", '\t""', 6, 3],
])("carets line up after %s, and columns count characters", (_, before, width, characters) => {
  const [, place, , carets] = printed(handler(`${before}+nobody`)).split("\n");
  expect(place).toBe(`  --> app.cell:3:${characters + 2}`);
  expect(carets).toBe(`     | ${" ".repeat(width + 1)}^^^^^^`);
});

test("a frame is cut to the place in a long line, and holds nothing that a terminal would obey", () => {
  const [, , line = "", carets = ""] = printed(handler(`"${"x".repeat(5000)}\x1b[2J\u202e" + nobody`)).split("\n");
  expect(line).toMatch(/^ {3}3 \| …x{1,100}␛\[2J\uFFFD" \+ nobody$/);
  expect(carets.indexOf("^")).toBe(line.indexOf("nobody"));
});

test.each([
  ["Latin-1", Buffer.from("// é\ncell App { }", "latin1")],
  ["UTF-16", Buffer.from("\uFEFFcell App { }", "utf16le")],
  ["UTF-16 with no byte order mark", Buffer.from("cell App { }", "utf16le").swap16()],
  ["UTF-8, then UTF-16 from `>>`", Buffer.concat([Buffer.from("cell App { }\n"), Buffer.from("// a", "utf16le")])],
])("a file in %s is refused as such", (_, bytes) => {
  expect(checked(bytes.toString()).diagnostics.map(({ code }) => code)).toEqual(["file-not-utf8"]);
});

test.each([
  ["no-break spaces", handler("let\u00A0n\u202F=\u30001"), []],
  ["typographic signs", handler("2 × 3 ≤ 7 − 1"), ["×", "≤", "−"].map((sign) => `look-alike-character: ${sign}`)],
  ["a Markdown fence", `\`\`\`soma\n${handler("1")}\`\`\`\n`, ["stray-markup: ```soma", "stray-markup: ```"]],
  ["a merge conflict", handler("<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main"), ["stray-markup: <<<<<<<"]],
])("text with %s gets no diagnostic but those that name them", (_, text, expected) => {
  expect(findings(text)).toEqual(expected);
});
