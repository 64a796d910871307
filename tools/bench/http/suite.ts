/** examples/bank under `soma serve`, logging to a file, against hand-written Fastify that logs nothing. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Running, startServer } from "../../servers";
import { ROOT, SOMA, scratchFolder } from "../../workspace";
import { compare, median, megabytes, report, type Side } from "../harness";
import { httpRequest, sendLoad } from "./load";

const ACCOUNTS = ["a", "b", "c", "d", "e", "f", "g", "h"];
const READS = ACCOUNTS.map((account) => httpRequest("GET", `/balance/${account}`));
const TRANSFERS = ACCOUNTS.map((from, index) =>
  httpRequest("POST", "/transfer", { from, to: ACCOUNTS.at(index - 1), cents: index + 1 }),
);

export async function benchHttp(): Promise<void> {
  const handwritten = ["--import", import.meta.resolve("tsx"), join(import.meta.dirname, "handwritten.ts")];
  await withBank(somaBank(), (ours) =>
    withBank(startServer(handwritten, scratchFolder(), "log"), async (theirs) => {
      await compareRates("durable transfers", [ours, theirs], TRANSFERS, 10_000, 0.5);
      await compareRates("reads", [ours, theirs], READS, 50_000, 1.43);
    }),
  );
}

/** One request in five is a transfer. The first fifth lets the heap and SQLite's cache grow to their working size. */
export function benchHttpMemory(): Promise<void> {
  return withBank(somaBank(), async (server) => {
    const sizes: number[] = [];
    for (let tenth = 0; tenth < 10; tenth++) {
      await sendLoad(server.url, [...READS, ...READS, ...TRANSFERS, ...READS, ...READS], 100_000);
      sizes.push(await residentBytesOf(server));
    }
    const growth = Math.max(...sizes.slice(-2)) / Math.max(...sizes.slice(2, 4));
    const detail = `after each 100,000: ${sizes.map(megabytes).join(", ")}`;
    report("memory over a million requests", detail, `${growth.toFixed(2)}×`, "1.1×", growth <= 1.1);
  });
}

async function residentBytesOf({ url }: Running): Promise<number> {
  const metrics = await (await fetch(`${url}/__soma/metrics`)).text();
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]);
}

function somaBank(): Promise<Running> {
  const folder = scratchFolder({ "app.cell": readFileSync(join(ROOT, "examples/bank/app.cell"), "utf8") });
  return startServer([SOMA, "serve", "--port", "0"], folder, "log");
}

async function withBank(starting: Promise<Running>, use: (server: Running) => Promise<void>): Promise<void> {
  const server = await starting;
  try {
    for (const account of ACCOUNTS) {
      await fetch(`${server.url}/open/${account}`, { method: "POST" });
      await fetch(`${server.url}/deposit/${account}/1000000000`, { method: "POST" });
    }
    await use(server);
  } finally {
    await server.stop("SIGTERM");
  }
}

async function compareRates(
  work: string,
  [ours, theirs]: [Running, Running],
  requests: readonly string[],
  count: number,
  atMost: number,
): Promise<void> {
  for (const { url } of [ours, theirs]) await sendLoad(url, requests, count / 2);
  const [subject, baseline] = [new Meter(ours, requests, count), new Meter(theirs, requests, count)];
  const pair = { work: `${count} ${work}`, against: "Fastify by hand", runs: 5, atMost };
  await compare({ ...pair, subject: subject.side, baseline: baseline.side });
  console.log(`      ${subject.summary}  against ${baseline.summary}`);
}

class Meter {
  readonly #rates: number[] = [];
  readonly #tails: number[] = [];

  constructor(
    private readonly server: Running,
    private readonly requests: readonly string[],
    private readonly count: number,
  ) {}

  /** The result is by how much each balance moved. */
  readonly side: Side = async () => {
    const before = await this.#balances();
    const { milliseconds, latencies } = await sendLoad(this.server.url, this.requests, this.count);
    this.#rates.push((1000 * this.count) / milliseconds);
    this.#tails.push(latencies.sort()[Math.floor(0.99 * this.count)] ?? 0);
    const after = await this.#balances();
    return { milliseconds, result: after.map((cents, index) => cents - (before[index] ?? 0)).join() };
  };

  get summary(): string {
    return `${Math.round(median(this.#rates))} a second, p99 ${median(this.#tails).toFixed(1)} ms`;
  }

  #balances(): Promise<number[]> {
    const answers = ACCOUNTS.map((account) => fetch(`${this.server.url}/balance/${account}`));
    return Promise.all(answers.map(async (answer) => JSON.parse(await (await answer).text()).result));
  }
}
