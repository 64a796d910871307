/** Verdicts against the real runtime: generated programs are verified, and then run on generated calls. */
import { openRuntime } from "@soma/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import { verify } from "../src";
import { contradicts, Events } from "./events";
import { argumentsFrom, type Dice, dice, HANDLERS, programFrom } from "./random-programs";
import { programOf, runs, verifyText } from "./support";

const CALLS = 60;

async function eventsOf(source: string, dice: Dice) {
  const events = new Events();
  const app = await openRuntime(programOf(source), { host: { write: events.write } });
  for (let call = 0; call < CALLS; call++)
    await app.call(dice.pick(...HANDLERS), ...argumentsFrom(dice)).catch(events.fail);
  await app.close();
  return events.all;
}

test("no run refuses a write or a transition that is proven, or stays in a loop that is", async () => {
  const counts = new Map<string, number>();
  const count = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);
  const sound = fc.asyncProperty(dice, dice, async (forProgram, forCalls) => {
    const source = programFrom(forProgram);
    const { findings } = await verify(programOf(source), { solver: false });
    const seen = new Set<string>();
    for (const event of await eventsOf(source, forCalls)) {
      const here = findings.filter(({ location }) => location.line === event.line);
      if (contradicts(event, here)) expect.fail(`${JSON.stringify({ event, here }, null, 2)}\n${source}`);
      seen.add(event.outcome.split(" ")[0] as string);
      if (event.outcome === "passed") for (const { property, verdict } of here) seen.add(`${property} ${verdict}`);
    }
    for (const what of [...seen, "programs"]) count(what);
  });
  await fc.assert(sound, { seed: Number(process.env.SOMA_SEED ?? 3), numRuns: runs(150), endOnFailure: true });
  // The test shows little unless proofs were exercised, and unless runs did break what was not proven.
  const share = (what: string) => (counts.get(what) ?? 0) / (counts.get("programs") as number);
  expect(share("invariant proven")).toBeGreaterThan(0.5);
  expect(share("invariant")).toBeGreaterThan(0.5);
  for (const what of ["guard proven", "guard_failed", "endless"]) expect(share(what), what).toBeGreaterThan(0.02);
}, 0);

test("renaming and reordering declarations changes no verdict on code", async () => {
  const names: Record<string, string> = {
    a: "zeta",
    c: "constructor",
    f: "abs_",
    ints: "__proto__",
    log: "Z9",
    first: "z",
    third: "_a",
  };
  const verdicts = async (source: string, name = (subject: string) => subject) => {
    const { findings } = await verifyText(source, "", { solver: false });
    return findings.map(({ property, verdict, subject }) => `${property} ${verdict} ${name(subject)}`).sort();
  };
  const unchanged = fc.asyncProperty(dice, async (forProgram) => {
    const source = programFrom(forProgram);
    const [, memory = "", ...sections] = source.slice(0, -1).split(/\n(?=memory|state|on )/);
    const members = memory.split("\n").slice(1, -1).reverse();
    const reordered = ["cell App {", ...sections.reverse(), "memory {", ...members, "}", "}"].join("\n");
    const renamed = reordered.replace(/"[abc]"|\w+/g, (word) =>
      Object.hasOwn(names, word) ? (names[word] as string) : word,
    );
    expect(await verdicts(renamed)).toEqual(await verdicts(source, (subject) => names[subject] ?? subject));
  });
  await fc.assert(unchanged, { seed: 4, numRuns: runs(30), endOnFailure: true });
}, 0);
