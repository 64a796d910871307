/** Damaged examples: any text gets diagnostics, and one that passes the check is fit for the runtime and the verifier. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { check, diagnosticToJson, memoryFiles, renderDiagnostic } from "@soma/lang";
import { openRuntime } from "@soma/runtime";
import { renderReport, verify } from "@soma/verify";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROOT } from "../workspace";
import { foldersIn, read } from "./support";

const SEED = 2;
const MUTANTS = 300;

const TOKEN = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\w+|\s+|->|=>|\|>|[=!<>+]=|&&|\|\||\?\?|./gu;
const STRANGERS = [
  ...'{ } ( ) [ ] " """ /* \\ ; : ? . , - ! * () 0 1.5 "{" é 😀 \0 \r \uFEFF \uD800 __proto__'.split(" "),
  ..."cell on let if else match try return break emit use null x=> invariant guard initial".split(" "),
];

const edit = fc.record({
  kind: fc.constantFrom("drop", "stranger", "alike", "alike", "alike", "drop line", "copy line", "cut"),
  at: fc.noBias(fc.nat()),
  pick: fc.noBias(fc.nat()),
});

type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

/** Swapping a token for one of its kind, or moving whole lines, often gives a program that still parses. */
function mutate(text: string, { kind, at, pick }: Edit) {
  const pieces = kind.endsWith("line") ? text.split(/(?<=\n)/) : (text.match(TOKEN) ?? []);
  const places = [...pieces.keys()].filter((index) => !/^\s*($|\/\/)/.test(pieces[index] ?? ""));
  const place = places[at % places.length] ?? 0;
  const classOf = (piece = "") =>
    piece
      .slice(0, 1)
      .replace(/[a-z]/, "a")
      .replace(/\d/, "0")
      .replace(/[-+*<>=!]/, "+");
  const oneOf = (choices: readonly string[]) => choices[pick % choices.length] ?? "";
  if (kind === "cut") pieces.length = place;
  else if (kind === "stranger") pieces.splice(place, pick % 2, ` ${oneOf(STRANGERS)} `);
  else if (kind === "alike") pieces[place] = oneOf(pieces.filter((each) => classOf(each) === classOf(pieces[place])));
  else if (kind === "copy line") pieces.splice(place, 0, oneOf(pieces));
  else pieces.splice(place, 1);
  return pieces.join("");
}

test.each(foldersIn("examples"))("mutants of examples/%s", async (example) => {
  const names = readdirSync(join(ROOT, "examples", example)).filter((name) => /\.(cell|toml)$/.test(name));
  const texts = Object.fromEntries(names.map((name) => [name, read(`examples/${example}/${name}`)]));
  const outcomes = new Set<boolean>();
  const file = fc.oneof(fc.constant("app.cell"), fc.constantFrom(...names));
  const property = fc.asyncProperty(file, fc.array(edit, { minLength: 1, maxLength: 2 }), async (name, edits) => {
    const files = memoryFiles({ ...texts, [name]: edits.reduce(mutate, texts[name] ?? "") });
    const { program, diagnostics } = check("app.cell", files);
    outcomes.add(program.valid);
    expect(diagnostics.some(({ severity }) => severity === "error")).toBe(!program.valid);
    for (const diagnostic of diagnostics) {
      const { start, end, file } = diagnostic.span;
      expect(0 <= start && start <= end && end <= file.text.length).toBe(true);
      expect(diagnosticToJson(diagnostic).location.line).toBeGreaterThan(0);
      expect(renderDiagnostic(diagnostic)).not.toMatch(/«|`undefined`|\[object /);
    }
    if (!program.valid) return;
    await (await openRuntime(program)).close();
    expect(renderReport(await verify(program, { solver: false }))).toContain("VERIFY");
  });
  await fc.assert(property, { seed: SEED, numRuns: MUTANTS });
  expect([...outcomes].sort()).toEqual([false, true]);
});
