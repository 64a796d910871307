import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { check, memoryFiles } from "@soma/lang";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Election, electByLock, hostProgram, startTicks } from "../src/hosting";
import { scratchFolder } from "./storages";
import { programOf } from "./support";

const DAY = 86_400_000;

/** Ticks under a clock and a leadership that the test works by hand. */
async function ticking(sections: string, leads = true) {
  const runtime = await hostProgram(
    programOf(`cell App { memory { log: List } on logged() { return log } ${sections} }`),
  );
  const [runs, sleeps] = [[] as string[], new Set<{ ms: number; wake: () => void }>()];
  const leadership = {
    leads,
    announce(_: boolean) {},
    watch(listener: (leads: boolean) => void) {
      leadership.announce = listener;
      return () => {};
    },
  };
  const ticks = startTicks(runtime, {
    leadership,
    onRun: (name, error) => runs.push(error ? `${name}: ${error.kind}` : name),
    sleep: (ms, signal) =>
      new Promise((resolve, reject) => {
        const sleep = { ms, wake: () => sleeps.delete(sleep) && resolve() };
        sleeps.add(sleep);
        signal.addEventListener("abort", () => sleeps.delete(sleep) && reject(signal.reason));
      }),
  });
  const asleep = (ms: number) =>
    vi.waitUntil(() => [...sleeps].find((sleep) => sleep.ms === ms), { interval: 1, timeout: 60_000 });
  const pass = async (ms: number) => (await asleep(ms)).wake();
  return { runtime, runs, sleeps, leadership, ticks, asleep, pass };
}

test("`every` fires at once and after each pause, `after` once, and a failure is undone and stops nothing", async () => {
  const { runtime, runs, sleeps, ticks, asleep, pass } = await ticking(`
    every 2s { log.push("every")  if log.len == 2 { fail("boom") }  return 1 }
    after 1min { log.push("after") }`);
  await pass(2000);
  await asleep(2000);
  await pass(60_000);
  await pass(2000);
  await asleep(2000);
  await ticks.stop();
  expect(runs).toEqual(["App every 2s", "App every 2s: boom", "App after 1min", "App every 2s"]);
  expect([await runtime.call("logged"), sleeps.size]).toEqual([["every", "after", "every"], 0]);
});

test("a period longer than one timer can wait is waited in full", async () => {
  const { runs, ticks, asleep, pass } = await ticking("every 30d { log.push(1) }");
  await pass(2 ** 31 - 1);
  await asleep(30 * DAY - (2 ** 31 - 1));
  await ticks.stop();
  expect(runs).toHaveLength(1);
});

test("ticks follow the lead as it comes and goes, and `after` does not fire again", async () => {
  const { runtime, runs, sleeps, leadership, ticks, asleep, pass } = await ticking(
    "every 1s { log.push(1) }  after 5ms { log.push(2) }",
    false,
  );
  expect([await runtime.call("logged"), sleeps.size]).toEqual([[], 0]);
  leadership.announce(true);
  await asleep(1000);
  await pass(5);
  await vi.waitUntil(() => runs.length === 2, { interval: 1, timeout: 60_000 });
  leadership.announce(false);
  expect(sleeps.size).toBe(0);
  leadership.announce(true);
  await asleep(1000);
  expect(sleeps.size).toBe(1);
  await ticks.stop();
  expect(await runtime.call("logged")).toEqual([1, 2, 1]);
});

async function elect(folder: string, entry: string, source = "cell App { }") {
  const election = await electByLock(check(entry, memoryFiles({ [entry]: source })).program, folder);
  onTestFinished(() => election.resign());
  return election;
}

const nextChange = (election: Election) => new Promise((resolve) => election.watch(resolve));

test("one process leads for each program, whatever its version, until it resigns", async () => {
  const folder = scratchFolder();
  const [first, second] = [await elect(folder, "app.cell"), await elect(folder, "./app.cell", "cell Next { }")];
  expect([first.leads, second.leads, (await elect(folder, "other.cell")).leads]).toEqual([true, false, true]);
  const changes = Promise.all([nextChange(first), nextChange(second)]);
  first.resign();
  expect(await changes).toEqual([false, true]);
});

test("the lead passes on when its holder is killed", async () => {
  const folder = scratchFolder();
  const script = `
    import { check, memoryFiles } from "@soma/lang";
    import { electByLock } from "./src/hosting";
    const { program } = check("app.cell", memoryFiles({ "app.cell": "cell App { }" }));
    globalThis.election = await electByLock(program, process.argv[1]);
    process.stdin.resume();
    process.stdout.write(String(election.leads));`;
  const flags = ["--conditions=@soma/source", "--import=tsx", "--input-type=module", "--eval", script, folder];
  const holder = spawn(process.execPath, flags, { cwd: fileURLToPath(new URL("..", import.meta.url)) });
  onTestFinished(() => void holder.kill());
  expect(String(await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]))).toBe("true");
  const standby = await elect(folder, "app.cell");
  expect(standby.leads).toBe(false);
  holder.kill("SIGKILL");
  expect(await nextChange(standby)).toBe(true);
  expect(readdirSync(`${folder}/.soma_data`)).toEqual([expect.stringMatching(/^ticks-\w+\.lock$/)]);
});
