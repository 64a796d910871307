/** The formatter on every program of the examples and the manual, and on seeded mutants with other white space. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { check, memoryFiles, textOf } from "@soma/lang";
import { format } from "@soma/lang/format";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROOT } from "../workspace";
import { blocksOf, read, soma } from "./support";

function filesIn(path: string, ending: string) {
  const names = readdirSync(join(ROOT, path), { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(ending)).map((name) => read(join(path, name)));
}

/** Where a line break or a space decides what the code means. */
const DELICATE = `cell A { on f(x: Int) {
  let a = f
  (1)
  [2]
  let r = P { a: x? b: 2 } if a == P {} a = Q
  match x { 1 -> P
    { k } -> 5 % 3 -1 -> 2% -2..-1 if x? ? -> match (x) { _ -> match(x) } }
  let s = """
\t  one {x + 1}
\t     
\t    {"two"}
  """ /* a /* nested */
  comment */ return "a
    {x} b" }
  scale { memory: 4Gi } rules { mock f error
  -1 mock f error "k" } }`;

const PROGRAMS = [
  ...filesIn("examples", ".cell"),
  ...filesIn("docs", ".md")
    .flatMap(blocksOf)
    .flatMap(({ language, text }) => (language === "soma" ? text : [])),
].filter((text) => formatOf(text).ok);

function formatOf(text: string) {
  return format("app.cell", memoryFiles({ "app.cell": text }));
}

function readingOf(text: string) {
  const [module] = check("app.cell", memoryFiles({ "app.cell": text })).program.modules;
  const withoutPlaces = (key: string, value: unknown) =>
    key === "span" ? undefined : typeof value === "bigint" ? `${value}` : value;
  return {
    tree: JSON.stringify([module?.uses, module?.cells, module?.protocols], withoutPlaces),
    comments: module?.comments.map((span) => textOf(span).replace(/\s+/g, " ")),
    characters: text.replace(/\s/g, ""),
  };
}

/** Says whether the text parses. */
function expectFaithful(text: string) {
  const result = formatOf(text);
  if (!result.ok) return false;
  expect(readingOf(result.text)).toEqual(readingOf(text));
  expect(formatOf(result.text)).toEqual({ ...result, changed: false });
  return true;
}

const GAPS = ["", " ", "  \t", "\n", "\n\n\n  ", "\r\n", " // c\n", "\n// c\n\n", " /* c */ ", "\n  /* c\n d */"];

function respaced(text: string, edits: [number, string][]) {
  const parts = text.split(/(\s+|(?=[()[\]{},.:])|(?<=[()[\]{},]))/);
  for (const [place, gap] of edits) parts[(place % (parts.length >> 1)) * 2 + 1] = gap;
  return parts.join("");
}

test("the examples and the starter are formatted", () => {
  expect(soma(ROOT, ["fmt", "--check", "examples", "apps/cli/starter"]).stdout).toMatch(/^FMT OK/);
});

test("every program keeps its tree and its comments, and is then left alone", () => {
  expect(PROGRAMS.length).toBeGreaterThan(50);
  expect([...PROGRAMS, DELICATE].every(expectFaithful)).toBe(true);
});

test("and so does each mutant that parses", () => {
  const numRuns = process.env.SOMA_LONG_TESTS ? 30_000 : 1500;
  const programs = fc.oneof(fc.constantFrom(...PROGRAMS), fc.constant(DELICATE));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...GAPS)), { maxLength: 25, size: "max" });
  let parsed = 0;
  fc.assert(
    fc.property(programs, edits, (text, changes) => {
      if (expectFaithful(respaced(text, changes))) parsed++;
    }),
    { seed: 10, numRuns },
  );
  expect(parsed).toBeGreaterThan(numRuns / 3);
});
