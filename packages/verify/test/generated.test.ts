/** Verdicts against the real runtime: generated programs are verified, and then run on generated calls. */
import { openRuntime, SomaError } from "@soma/runtime";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Finding, verify } from "../src";
import { argumentsFrom, type Dice, dice, HANDLERS, programFrom } from "./random-programs";
import { programOf, runs, verifyText } from "./support";

const CALLS = 60;

interface Event {
  readonly line: number;
  readonly outcome: string;
}

/** Each change that passed or was refused, caught refusals included, and each loop that ran on and on. */
async function eventsOf(source: string, dice: Dice) {
  const events: Event[] = [];
  let line = 0;
  const write = (text: string) => {
    const [word, ...rest] = text.trim().split(" ");
    if (word !== "caught") line = Number(rest[0]);
    if (word !== "at") events.push({ line, outcome: word === "caught" ? rest.join(" ") : (word as string) });
  };
  const app = await openRuntime(programOf(source), { host: { write } });
  for (let call = 0; call < CALLS; call++) {
    await app.call(dice.pick(...HANDLERS), ...argumentsFrom(dice)).catch((error) => {
      if (!(error instanceof SomaError) || error.kind === "internal") throw error;
      events.push({ line, outcome: `${error.kind} ${error.message}` });
    });
  }
  await app.close();
  return events;
}

const quotedIn = ({ message }: Finding) => [...message.matchAll(/`([^`]*)`/g)].map((match) => match[1] as string);

function contradicts({ outcome }: Event, here: readonly Finding[]) {
  const about = (property: string, isMeant: (finding: Finding) => boolean) =>
    here.filter((finding) => finding.property === property && isMeant(finding));
  const allProven = (findings: Finding[]) => findings.every(({ verdict }) => verdict === "proven");
  if (outcome === "endless") return about("termination", () => true).length === 0;
  if (outcome === "passed") return here.some(({ message }) => /always violates|no run gets there/.test(message));
  if (outcome.includes("[immutable]"))
    return here.some((one) => one.property === "invariant" && one.verdict === "proven");
  if (outcome.startsWith("invariant ")) {
    const [, source = ""] = /(?:': |evaluated: )(.*?)(?: — | \([a-z].*\)$)/.exec(outcome) ?? [];
    const conjuncts = source.split(" && ");
    return allProven(about("invariant", (finding) => quotedIn(finding).some((code) => conjuncts.includes(code))));
  }
  const guard = /^guard_failed .*`(.*)`/.exec(outcome)?.[1];
  // Where the guard is unproven at another place, this one has no finding.
  const judged = about("guard", (finding) => quotedIn(finding)[0] === guard);
  return (
    judged.length > 0 &&
    allProven(judged) &&
    outcome.includes(quotedIn(judged[0] as Finding)[1]?.split(" -> ")[1] ?? "")
  );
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
