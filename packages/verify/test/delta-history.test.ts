/** A source of deltas that walks through history: it reads little, and what it remembers changes no result. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { createDeltaSource, structuralDelta } from "../src/delta";
import { requestOf, type Texts } from "./delta-support";
import { runs } from "./support";

const cell = (name: string, floor: number) => `cell ${name} { memory { s: Map  invariant s >= ${floor} } }\n`;

test("after its first request it opens only what changed", async () => {
  const services = Array.from({ length: 50 }, (_, n) => [`services/s${n}/app.cell`, cell("A", 1)]);
  const first = Object.fromEntries(services);
  const second = { ...first, "services/s7/app.cell": cell("A", 0) };
  const [source, opened] = [createDeltaSource(), []];
  await source(requestOf(second, { ...second, "new.cell": "" }));
  const { changes } = await source(requestOf(first, second, true, opened));
  expect(changes).toMatchObject([{ kind: "invariant_weakened", path: "services/s7/app.cell" }]);
  expect(new Set(opened)).toEqual(new Set(["", "services/", "services/s7/", "services/s7/app.cell"]));
});

const folder = fc.constantFrom("", "", "sub/", "lib/");
const source = fc
  .tuple(
    fc.constantFrom("", "", "use bank\n", "use app\n", "use lib\n", 'use "../bank.cell"\n'),
    fc.constantFrom("", cell("A", 0), cell("A", 1), cell("B", 0), cell("B", 1)),
    fc.constantFrom("", "cell test T { rules { assert 1 < 2 } }"),
  )
  .map((parts) => parts.join(""));
const edit = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(folder, fc.constantFrom("app.cell", "bank.cell", "t.cell"), fc.option(source)) },
  fc.tuple(folder, fc.constant("soma.toml"), fc.constantFrom(null, "", '[package]\nentry = "bank.cell"')),
  fc.tuple(folder, fc.constantFrom("bank", "other"), fc.constantFrom(null, { link: true } as const)),
);

function applied(texts: Texts, [folder, name, text]): Texts {
  const { [folder + name]: _, ...others } = texts;
  return text === null ? others : { ...others, [folder + name]: text };
}

test("it gives what a fresh one gives, also when it is asked for many commits at once", async () => {
  let found = 0;
  const agrees = fc.asyncProperty(fc.array(edit, { minLength: 12, maxLength: 12 }), async (edits) => {
    const versions: Texts[] = [{}];
    for (const each of edits) versions.push(applied(versions.at(-1), each));
    const requests = edits.map((_, n) => requestOf(versions[n], versions[n + 1])).reverse();
    const [walked, fresh] = await Promise.all(
      [createDeltaSource(), structuralDelta].map((deltaOf) => Promise.all(requests.map((each) => deltaOf(each)))),
    );
    expect(walked.map(({ changes }) => changes)).toEqual(fresh.map(({ changes }) => changes));
    found += Number(fresh.some(({ changes }) => changes.length > 0));
  });
  await fc.assert(agrees, { seed: 8, numRuns: runs(30), endOnFailure: true });
  expect(found).toBeGreaterThan(20);
});
