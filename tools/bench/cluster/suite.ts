/** What replication costs a writer, how far a reader is behind, and how long a new node takes. All on one machine. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { NATS_SERVER, skippedWithoutNats, startNats } from "../../nats";
import { type Running, startServer } from "../../servers";
import { SOMA, scratchFolder } from "../../workspace";
import { compare, median, type Side } from "../harness";
import { httpRequest, sendLoad } from "../http/load";

const WRITES = 10_000;
const KEYS = 100_000;
const LAG_SAMPLES = 200;

type Start = (isReplicated: boolean) => Promise<Running>;

export async function benchCluster(): Promise<void> {
  if (!NATS_SERVER) return console.log(skippedWithoutNats("These benchmarks"));
  for (const bench of [benchWrites, benchLag, benchCatchUp]) await withNats(bench);
}

async function withNats(bench: (start: Start) => Promise<void>): Promise<void> {
  const source = readFileSync(join(import.meta.dirname, "store.cell"), "utf8");
  const [nats, servers] = [await startNats(scratchFolder()), [] as Running[]];
  try {
    await bench(async (isReplicated) => {
      const folder = scratchFolder({ "app.cell": isReplicated ? source : source.replace(/scale \{.*\}/, "") });
      const flags = isReplicated ? ["--join", nats.url] : [];
      const server = await startServer([SOMA, "serve", "--port", "0", ...flags], folder, "log");
      servers.push(server);
      return server;
    });
  } finally {
    await Promise.all(servers.map((server) => server.stop("SIGTERM")));
    await nats.stop("SIGTERM");
  }
}

/**
 * Each write is to another key, so that the outbox can merge none, and of a new value, since SQLite neither writes nor
 * syncs a row that is replaced by its like. No second node competes for the processors.
 */
async function benchWrites(start: Start): Promise<void> {
  const [replicated, single] = [await start(true), await start(false)];
  const drains: number[] = [];
  const sideOf = (server: Running): Side => {
    let runs = 0;
    return async () => {
      const value = ++runs;
      const requests = Array.from({ length: WRITES }, (_, key) => httpRequest("POST", `/put/k${key}/${value}`));
      const { milliseconds } = await sendLoad(server.url, requests, WRITES);
      if (server === replicated) drains.push(await settled(server));
      return { milliseconds, result: String(await ask(server, "/size")) };
    };
  };
  const [subject, baseline] = [sideOf(replicated), sideOf(single)];
  for (const warmUp of [subject, baseline]) await warmUp();
  await compare({ work: `${WRITES} replicated writes`, against: "one node", subject, baseline, runs: 5, atMost: 2 });
  console.log(`      all were in the stream within ${median(drains).toFixed(0)} ms of the last answer`);
}

async function benchLag(start: Start): Promise<void> {
  const [writer, reader] = [await start(true), await start(true)];
  const lags: number[] = [];
  for (let value = 0; value < LAG_SAMPLES; value++) {
    await ask(writer, `/put/k/${value}`);
    lags.push(await timeOf(() => until(async () => (await ask(reader, "/read/k")) === value, 0)));
  }
  const tail = lags.toSorted((a, b) => a - b)[Math.floor(0.99 * LAG_SAMPLES)] ?? 0;
  console.log(
    `      lag, from an answer to a read on another node: ${median(lags).toFixed(1)} ms, p99 ${tail.toFixed(1)} ms`,
  );
}

async function benchCatchUp(start: Start): Promise<void> {
  const first = await start(true);
  for (let from = 0; from < KEYS; from += 10_000) await ask(first, `/fill/${from}/${from + 10_000}`);
  await settled(first);
  const milliseconds = await timeOf(async () => {
    const size = await ask(await start(true), "/size");
    if (size !== KEYS) throw new Error(`the new node answered with ${size} keys of ${KEYS}`);
  });
  console.log(`      a new node catches up on ${KEYS} keys: ${milliseconds.toFixed(0)} ms from its start to an answer`);
}

async function ask({ url }: Running, path: string): Promise<unknown> {
  return JSON.parse(await (await fetch(url + path, { method: "POST" })).text())?.result;
}

/** Health samples the outbox four times a second, so it has to read as empty for longer. Gives when it first did. */
async function settled({ url }: Running): Promise<number> {
  const start = performance.now();
  let busyAt = start;
  await until(async () => {
    const { lag, outbox } = JSON.parse(await (await fetch(`${url}/__soma/health`)).text()).cluster;
    if (lag + outbox > 0) busyAt = performance.now();
    return performance.now() - busyAt > 300;
  }, 20);
  return busyAt - start;
}

async function until(holds: () => Promise<boolean>, pause: number): Promise<void> {
  while (!(await holds())) if (pause > 0) await setTimeout(pause);
}

async function timeOf(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
