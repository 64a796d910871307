/** Tasks and hordes under `soma serve`, against the time that their model takes. The model is a mock that waits. */
import { setTimeout } from "node:timers/promises";
import { type Running, startServer } from "../servers";
import { SOMA, scratchFolder } from "../workspace";
import { median, report } from "./harness";

const WAIT_MS = 1000;
const TASKS = 200;
const HORDE = { size: 10_000, concurrency: 500 };

const PROGRAM = `cell Desk {
  memory { answers: List<String> [persistent] }
  on ask() [task] { _keep(_answer(0)) }
  on gather(size: Int, width: Int) { horde(_answer, range(0, size), map("concurrency", width, "on_result", "_keep")) }
  on _answer(n: Int) [task] { return think("question {n}", map("max_tokens", 20)) }
  on _keep(answer: String) { answers.push(answer) }
  on count() { return len(answers) }
}`;

export async function benchModels(): Promise<void> {
  const env = { SOMA_LLM_MOCK: "echo", SOMA_LLM_MOCK_LATENCY_MS: String(WAIT_MS) };
  const server = await startServer([SOMA, "serve", "--port", "0"], scratchFolder({ "app.cell": PROGRAM }), "log", env);
  try {
    const times: number[] = [];
    while (times.length < 5) times.push(await timeAnswers(server, TASKS, Array(TASKS).fill("ask")));
    reportAgainst(`${TASKS} tasks at once`, median(times), WAIT_MS, 2);
    const { size, concurrency } = HORDE;
    const milliseconds = await timeAnswers(server, size, [`gather/${size}/${concurrency}`]);
    reportAgainst(`a horde of ${size}, ${concurrency} at once`, milliseconds, (size / concurrency) * WAIT_MS, 1.5);
  } finally {
    await server.stop("SIGTERM");
  }
}

/** From sending the calls, all at once, until exactly that many more answers are stored. */
async function timeAnswers({ url }: Running, count: number, calls: readonly string[]): Promise<number> {
  const call = async (path: string): Promise<string> => {
    const response = await fetch(`${url}/${path}`, { method: "POST" });
    if (!response.ok) throw new Error(`${path} failed: ${await response.text()}`);
    return response.text();
  };
  const stored = async (): Promise<number> => JSON.parse(await call("count")).result;
  const wanted = (await stored()) + count;
  const start = performance.now();
  await Promise.all(calls.map(call));
  while ((await stored()) < wanted) await setTimeout(50);
  const milliseconds = performance.now() - start;
  if ((await stored()) !== wanted) throw new Error("an answer was stored twice");
  return milliseconds;
}

function reportAgainst(work: string, milliseconds: number, ideal: number, atMost: number): void {
  const ratio = milliseconds / ideal;
  const detail = `${milliseconds.toFixed(0)} ms  against the model's own time: ${ideal} ms`;
  report(work, detail, `${ratio.toFixed(2)}×`, `${atMost}×`, ratio <= atMost);
}
