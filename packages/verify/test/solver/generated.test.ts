/** The solver's verdicts against the real runtime, which evaluates the rules before every commit of a generated run. */
import type { Program } from "@soma/lang";
import type { ModelReply, ModelRequest } from "@soma/runtime";
import { hostProgram } from "@soma/runtime/hosting";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Finding } from "../../src";
import { contradicts, Events } from "../events";
import * as programs from "../random-programs";
import { type Dice, dice } from "../random-programs";
import { programOf } from "../support";
import * as ledgers from "./random-ledgers";
import { solve, solver } from "./support";

const CALLS = 50;

/** `SOMA_LONG_TESTS=1` tries 2,000 programs and prints the counts; `SOMA_PROGRAMS` sets another number. */
const IS_LONG = Boolean(process.env.SOMA_LONG_TESTS);
const PROGRAMS = Number(process.env.SOMA_PROGRAMS ?? (IS_LONG ? 2000 : 20));

/** Searching and explaining cost far more than proving, and cannot make a proof false. */
const SEARCH_EVERY = IS_LONG ? 20 : 4;
const withoutModels = {
  evaluate: (script: string) => (script.includes("get-value") ? Promise.resolve("unknown") : solver.evaluate(script)),
};

/** One in forty is of the kind that tests the interval prover, with Floats, values of any type and wilder loops. */
const isWild = ({ below }: Dice) => below(40) === 39;

/** The model calls the tool at random, and while a task waits for it, other calls run. */
async function play(program: Program, kind: typeof programs | typeof ledgers, forCalls: Dice) {
  const { pick, below } = forCalls;
  const events = new Events();
  const broken = new Set<string>();
  const handlers = kind.HANDLERS.filter((name) => program.handlersByName.has(name));
  const ticks = program.cells.get("App")?.timers ?? [];
  let isTaskWaiting = () => false;
  const call = (name: string) => app.call(name, ...kind.argumentsFrom(forCalls)).catch(events.fail);
  const ask = async ({ tools }: ModelRequest): Promise<ModelReply> => {
    if (isTaskWaiting() && below(2)) await call(pick("second", "mint"));
    const [k, j, n, x] = ledgers.argumentsFrom(forCalls);
    const toolCalls =
      tools.length > 0 && below(2) ? [{ id: "1", name: "_tool", arguments: JSON.stringify({ k, j, n, x }) }] : [];
    return { text: "ok", toolCalls, totalTokens: 1, replyTokens: 1, finishReason: "stop" };
  };
  const app = await hostProgram(program, {
    host: { write: events.write },
    models: { model: () => ({ ask }) },
    deadline: 5000,
  });
  await app.transact((engine) => {
    isTaskWaiting = () => engine.invocation.isTask;
    for (const { rule } of engine.rules.violations()) broken.add(rule.name);
    engine.rules.watchEveryStep = (entry) => {
      const watch = engine.rules.begin(entry);
      return () => {
        for (const { rule } of watch.violations()) broken.add(rule.name);
      };
    };
  });
  for (let made = 0; made < CALLS; made++) {
    const [tick] = below(8) === 0 ? ticks : [];
    if (tick) await app.invoke({ body: tick.body, arguments: [], present: () => undefined }).catch(events.fail);
    else await call(pick(...handlers));
  }
  await app.close();
  return { events: events.all, broken };
}

function labelOf({ property, verdict, assumes }: Finding, isSearched: boolean) {
  if (property === "rule") return `rule ${verdict}${verdict === "unproven" && !isSearched ? " with no search" : ""}`;
  return `${property} ${verdict}${assumes ? " by the solver" : ""}`;
}

test("no run breaks a rule, a write or a guard that the solver proves", async () => {
  const counts = new Map<string, number>();
  const count = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);
  const sound = fc.asyncProperty(dice, dice, async (forProgram, forCalls) => {
    const kind = isWild(forProgram) ? programs : ledgers;
    const source = kind === programs ? programs.programFrom(forProgram) : ledgers.ledgerFrom(forProgram);
    const isSearched = (counts.get("programs") ?? 0) % SEARCH_EVERY === 0;
    const { findings } = await solve(source, "", isSearched ? {} : { replay: undefined, solver: withoutModels });
    const { events, broken } = await play(programOf(source), kind, forCalls);
    for (const event of events) {
      const here = findings.filter(({ location }) => location.line === event.line);
      if (contradicts(event, here)) expect.fail(`${JSON.stringify({ event, here }, null, 2)}\n${source}`);
    }
    for (const finding of findings.filter(({ property }) => ["rule", "invariant", "guard"].includes(property))) {
      const label = labelOf(finding, isSearched);
      count(label);
      if (finding.property !== "rule" || !broken.has(finding.subject)) continue;
      expect(finding.verdict, `${finding.message}\n${source}`).not.toBe("proven");
      count(`${label}, and broken by the generated calls`);
      count("rule broken by the generated calls");
    }
    count("programs");
  });
  await fc.assert(sound, { seed: Number(process.env.SOMA_SEED ?? 7), numRuns: PROGRAMS, endOnFailure: true });
  if (IS_LONG)
    process.stdout.write(
      `${[...counts]
        .sort()
        .map(([what, n]) => `${n} ${what}`)
        .join("\n")}\n`,
    );
  // The test shows little unless there were proofs to refute, and the calls did break what was not proven.
  const share = (what: string) => (counts.get(what) ?? 0) / PROGRAMS;
  expect(share("rule proven")).toBeGreaterThan(0.5);
  expect(share("rule broken by the generated calls")).toBeGreaterThan(0.1);
  expect(share("invariant proven by the solver")).toBeGreaterThan(0.1);
}, 0);
