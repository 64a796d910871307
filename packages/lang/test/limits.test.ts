import { describe, expect, test } from "vitest";
import { MAX_INT_BITS } from "../src/internal";
import { app } from "./checks/cases";
import { checked, handler, type Source } from "./support";

const codes = (source: Source) => checked(source).diagnostics.map(({ code }) => code);
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");
const nest = (open: string, inner: string, close: string) => (n: number) => open.repeat(n) + inner + close.repeat(n);
const inCode = (code: (n: number) => string) => (n: number) => handler(code(n), "a: Any");

describe("nesting and chains", () => {
  test.each([
    ["parentheses", 398, inCode(nest("(", "a", ")"))],
    ["lists", 398, inCode(nest("[", "a", "]"))],
    ["calls", 398, inCode(nest("abs(", "a", ")"))],
    ["negations", 398, inCode(nest("!", "a", ""))],
    ["lambdas", 398, inCode(nest("x => ", "a", ""))],
    ["blocks", 398, inCode(nest("if a { ", "a", " }"))],
    ["else if", 398, inCode(nest("if a { } else ", "{ a }", ""))],
    ["operators", 398, inCode(nest("", "a", " + a"))],
    ["pipes", 398, inCode(nest("", "a", " |> abs"))],
    ["fields", 398, inCode(nest("", "a", ".f"))],
    ["both together", 199, inCode(nest("(", "a", " + a)"))],
    ["a hole", 397, inCode((n) => `"{${nest("(", "a", ")")(n)}}"`)],
    ["patterns", 398, inCode((n) => `match a { ${nest("{k: ", "_", "}")(n)} -> 1 }`)],
    ["types", 400, (n: number) => handler("1", `a: ${nest("List<", "Int", ">")(n)}`)],
    ["interiors", 400, (n: number) => `${lines(n, (i) => `cell C${i} { interior {`)} cell In { } ${"} }".repeat(n)}`],
  ])("of %s pass up to %i, and are refused once past it", (_, most, program) => {
    expect(codes(program(most))).toEqual([]);
    expect(codes(program(most + 1))).toEqual(["nesting-too-deep"]);
    expect(codes(program(20_000))).toEqual(["nesting-too-deep"]);
  });

  test("of braces in a string are refused too", () => {
    expect(codes(handler(`"${"{ ".repeat(200_000)}}"`))).toEqual(["nesting-too-deep"]);
  });
});

test("a file may have 16 MiB, counted in bytes", () => {
  const full = `//${"é".repeat(2 ** 23 - 1)}`;
  expect([codes(full), codes(`${full}x`)]).toEqual([[], ["file-too-large"]]);
});

test("soma.toml may have 1 MiB", () => {
  const withComment = (bytes: number) => codes({ "app.cell": "", "soma.toml": "#\n".repeat(bytes / 2) });
  expect([withComment(2 ** 20), withComment(2 ** 20 + 2)]).toEqual([[], ["file-too-large"]]);
});

test("an Int may have 2^24 bits", () => {
  const largest = `0x${"f".repeat(MAX_INT_BITS / 4)}`;
  expect(codes(handler(largest))).toEqual([]);
  expect(codes(handler(`0x1${"0".repeat(MAX_INT_BITS / 4)}`))).toEqual(["number-too-large"]);
  expect(codes(handler("9".repeat(6_000_000)))).toEqual(["number-too-large"]);
});

test.each([
  ["lexical", ";"],
  ["syntax", "let = 1"],
  ["name", "nobody"],
])("after 200 %s errors, the rest are summed up", (_, mistake) => {
  const found = (count: number) => codes(handler(lines(count, () => mistake)));
  expect(found(200)).toHaveLength(200);
  expect(found(200)).not.toContain("diagnostics-omitted");
  expect(found(201).slice(200)).toEqual(["diagnostics-omitted"]);
  expect(found(20_000).slice(200)).toEqual(["diagnostics-omitted"]);
});

describe("a long program is no deep one", () => {
  const many = 20_000;

  test.each([
    ["variables", () => handler(lines(many, (i) => `let v${i} = ${i}`))],
    ["holes", () => handler(`"${"\\n{a} {b: 1}".repeat(many)}"`, "a: Int")],
    ["arms", () => handler(`match a { ${lines(many, (i) => `-${i} -> a`)} }`, "a: Int")],
    ["comments", () => nest("/* ", "", " */")(many)],
    ["calls on one cycle", () => app(lines(many, (i) => `on h${i}() { h${(i + 1) % many}() }`))],
    [
      "imports",
      () =>
        Object.fromEntries(
          Array.from({ length: 5000 }, (_, i) => [i ? `f${i}.cell` : "app.cell", `use f${(i % 4999) + 1}`]),
        ),
    ],
  ])("with many %s", (_, program) => expect(codes(program())).toEqual([]));
});
