import fc from "fast-check";
import { expect, test } from "vitest";
import type { Report } from "../src";
import { Oracle } from "./oracle";
import { manifestOf, randomCases, sourceOf } from "./random-machines";
import { runs, verifyMachines } from "./support";

const judged = ({ findings }: Report) => findings.filter(({ verdict }) => verdict !== "note");
const verdictsOf = (report: Report) => Object.fromEntries(judged(report).map((f) => [f.property, f.verdict]));

test("verdicts equal a brute-force oracle's, and each counterexample is a shortest real one", async () => {
  const seen = new Set<string>();
  const agrees = fc.asyncProperty(randomCases, async ([machine, properties]) => {
    const report = await verifyMachines(sourceOf(machine), manifestOf(properties));
    const expected = new Oracle(machine).expectations(properties);
    expect(verdictsOf(report)).toEqual(Object.fromEntries(Object.entries(expected).map(([k, e]) => [k, e.verdict])));
    for (const { property, verdict, counterexample } of judged(report)) {
      seen.add(`${property} ${verdict}${counterexample?.loopsTo ? " by a loop" : ""}`);
      const all = expected[property]?.counterexamples ?? [];
      const fewest = all.reduce((least, { path }) => Math.min(least, path.length), Number.POSITIVE_INFINITY);
      const shortest = all.filter(({ path }) => path.length === fewest);
      const ending = shortest.filter(({ loopsTo }) => loopsTo === undefined);
      if (all.length === 0) expect(counterexample).toBeUndefined();
      else expect(ending.length > 0 ? ending : shortest).toContainEqual(counterexample);
    }
  });
  await fc.assert(agrees, { seed: 1, numRuns: runs(1500) });
  // Nine properties proven and failed, four of them also unproven, and two also failed by a loop.
  expect(seen.size).toBe(9 * 2 + 4 + 2);
}, 0);

test("renaming states and reordering declarations changes no verdict", async () => {
  const names = ["constructor", "toString", "Z9", "zeta", "__proto__", "alpha", "x"];
  const rename = (text: string) => text.replace(/\b[A-G]\b/g, (letter) => names[letter.charCodeAt(0) - 65] as string);
  const unchanged = fc.asyncProperty(randomCases, async ([original, properties]) => {
    const machine = { ...original, variants: undefined };
    const manifest = manifestOf(properties);
    // Edges into one state keep their order, since a run takes the first that fits.
    const reordered = { ...machine, edges: machine.edges.toSorted((a, b) => b.to.localeCompare(a.to)) };
    const before = await verifyMachines(sourceOf(machine), manifest);
    const after = await verifyMachines(rename(sourceOf(reordered)), rename(manifest));
    expect([after.ok, after.errors.length, verdictsOf(after)]).toEqual([
      before.ok,
      before.errors.length,
      verdictsOf(before),
    ]);
  });
  await fc.assert(unchanged, { seed: 2, numRuns: runs(300) });
}, 0);
