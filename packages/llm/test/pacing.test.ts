/** Rate limits, back-off and timeouts, on a clock that the test turns. */
import { afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { modelOf, offline, request } from "./support";

const MINUTE = 60_000;
const PATIENT = { timeout: 1000 * MINUTE };
const REMOTE = { url: "https://models.example/chat" };
const busy = (status, wait?: string) => new Response("busy", { status, headers: wait ? { "retry-after": wait } : {} });

// The SDK is loaded by the first real round, which takes real time.
beforeAll(() => offline().models.model(REMOTE).ask(request()));
beforeEach(() => void vi.useFakeTimers({ now: 0, toFake: ["setTimeout", "clearTimeout", "Date", "performance"] }));
afterEach(() => void vi.useRealTimers());

/** Turns the clock until every round has ended, and gives the time of each end, with the error if it failed. */
async function ends(...rounds: Promise<unknown>[]) {
  const all = Promise.all(rounds.map((round) => round.then(Date.now, (error) => `${Date.now()}: ${error.message}`)));
  let over = false;
  all.then(() => (over = true));
  for (await new Promise(setImmediate); !over; await new Promise(setImmediate))
    await vi.advanceTimersToNextTimerAsync();
  expect(vi.getTimerCount()).toBe(0);
  return all;
}

test("back-off starts at 500 ms and doubles", async () => {
  const { models, sent } = offline({}, [busy(500), busy(429), busy(503, "soon")]);
  await ends(models.model(REMOTE).ask(request()));
  expect(sent.map(({ at }) => at)).toEqual([0, 500, 1500, 3500]);
});

test("Retry-After is honoured as seconds and as a date", async () => {
  const { models, sent } = offline({}, [busy(429, "7"), busy(503, new Date(20_000).toUTCString())]);
  await ends(models.model(REMOTE).ask(request()));
  expect(sent.map(({ at }) => at)).toEqual([0, 7000, 20_000]);
});

test("SOMA_LLM_RETRIES outranks the table", async () => {
  const { models } = offline({ SOMA_LLM_RETRIES: "0" }, [busy(500)]);
  const model = models.model({ ...REMOTE, retries: 5 });
  expect(await ends(model.ask(request()))).toEqual(["0: models.example answered 500: busy"]);
});

test.each([
  [429, 5000],
  [500, 0],
])("after a %i other callers go at %i ms", async (status, time) => {
  const { models } = offline({}, [busy(status, "5")]);
  const first = models.model(REMOTE).ask(request());
  while (vi.getTimerCount() < 2) await new Promise(setImmediate);
  const others = [{ mock: "echo" }, { mock: "echo", rpm: 9 }].map((each) => models.model(each).ask(request()));
  expect(await ends(first, ...others)).toEqual([5000, time, time]);
});

test("a retry counts as a request", async () => {
  const { models, sent } = offline({}, [busy(500)]);
  await ends(models.model({ ...REMOTE, rpm: 1 }).ask(request("hi", PATIENT)));
  expect(sent.map(({ at }) => at)).toEqual([0, MINUTE]);
});

test("the window slides, and is shared by the models of one client that have limits", async () => {
  const { models } = offline();
  const ask = (rpm = 2) => models.model({ mock: "echo", rpm }).ask(request("hi", PATIENT));
  await ask();
  await vi.advanceTimersByTimeAsync(40_000);
  expect(await ends(ask(), ask(), ask(), ask(0), ask())).toEqual([40_000, 60_000, 100_000, 40_000, 120_000]);
});

test("tpm counts the request and max_tokens, and small rounds do not overtake a large one", async () => {
  const model = modelOf({ mock: "echo" }, { SOMA_LLM_TPM: "100" });
  const ask = (maxTokens) => model.ask(request("x".repeat(40), { ...PATIENT, system: "", maxTokens }));
  expect(await ends(ask(40), ask(41), ask(1), ask(28), ask(1), ask(91))).toEqual([
    0,
    MINUTE,
    MINUTE,
    MINUTE,
    2 * MINUTE,
    "0: this round needs 101 tokens and tpm is 100: lower max_tokens, or raise tpm",
  ]);
});

test("a round that times out in the queue takes no place, and frees those behind it", async () => {
  const model = modelOf({ mock: "echo", tpm: 100 });
  const ask = (maxTokens, timeout) => model.ask(request("", { system: "", maxTokens, timeout }));
  expect(await ends(ask(50, 10), ask(60, 300), ask(50, 200), ask(50, MINUTE), ask(1, 400))).toEqual([
    0,
    "300: timed out after 300 ms waiting for the rate limit",
    "200: timed out after 200 ms waiting for the rate limit",
    300,
    "400: timed out after 400 ms waiting for the rate limit",
  ]);
});

test("the timeout covers a mock's latency, and may be longer than a timer", async () => {
  const model = modelOf({ mock: "echo" }, { SOMA_LLM_MOCK_LATENCY_MS: "900", SOMA_LLM_TIMEOUT_MS: "800" });
  expect(await ends(model.ask(request()), model.ask(request("hi", { timeout: 2 ** 40 })))).toEqual([
    "800: timed out after 800 ms waiting for the model's reply",
    900,
  ]);
});

test("thousands of waiters on one signal go in order, a minute's worth at a time", async () => {
  const model = modelOf({ mock: "echo", rpm: 1000 });
  const { signal } = new AbortController();
  const times = await ends(...Array.from({ length: 5000 }, () => model.ask(request("hi", { ...PATIENT, signal }))));
  expect(times).toEqual(times.map((_, index) => Math.floor(index / 1000) * MINUTE));
});
