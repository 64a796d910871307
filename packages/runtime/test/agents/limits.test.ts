/** Cases at the edges: several processes, shared allowances, and values that a program should not have chosen. */
import { openModels } from "@soma/llm";
import { expect, onTestFinished, test, vi } from "vitest";
import { runTests, sqlite } from "../../src";
import { scratchFolder } from "../storages";
import { evaluate, failures, programOf } from "../support";
import { held, thinking, tool } from "./support";

const CREW = `cell Crew {
  memory { log: List [persistent] }
  on _ask(n: Int) [task] { return think("q", map("max_tokens", 10)) }
  on _got(result: Any) { log.push("got {result}") }
  on _done(id: String) { log.push(horde_status(id).state)  publish("done", id) }
  on _halves(result: Any) [task] { log.push("half")  think("q")  fail("no") }
  on _twice(n: Int) { horde(_ask, range(0, 20), map("on_done", "_done")) }
  on ask(n: Int) { return horde(_ask, range(0, n), map("concurrency", 1, "on_result", "_got", "on_done", "_done")) }
  on halved() { return horde(_ask, [1], map("apply", "_halves", "on_done", "_done")) }
  on tight() { return horde(_ask, range(0, 30), map("concurrency", 30, "budget_tokens", 600, "on_done", "_done")) }
  on nested() { return horde(_twice, [1, 2], map("budget_tokens", 300)) }
  on cancel(id: String) { return horde_cancel(id) }
  on status(id: String) { return horde_status(id) }
  on view() { return join(log, ", ") }
}`;

function closed(app, count = 1) {
  let left = count;
  return new Promise((resolve) => app.subscribe(() => --left === 0 && resolve(undefined)));
}

test("a callback is one transaction, even if it is a task", async () => {
  const { app, call } = await thinking(CREW, [], { otherwise: "r" });
  const id = await call("halved");
  await closed(app);
  expect([await call("view"), await call("status", id)]).toMatchObject(["done", { done: 0, failed: 1 }]);
});

test("rounds that only reservations hold back wait their turn", async () => {
  const { app, call } = await thinking(CREW, [], { otherwise: "r" });
  const id = await call("tight");
  await closed(app);
  expect(await call("status", id)).toMatchObject({ state: "done", done: 30, tokens: 450 });
});

test("nested hordes keep to the ceiling above them, also once that horde has closed", async () => {
  const { app, call, provider } = await thinking(CREW, [], { otherwise: "r" });
  const id = await call("nested");
  await closed(app, 2);
  const { tokens } = await call("status", id);
  expect([tokens, tokens > 200 && tokens <= 300]).toEqual([15 * provider.requests.length, true]);
});

test("no result arrives after another process has closed the horde", async () => {
  const [folder, reply] = [scratchFolder(), held("late")];
  const slow = await thinking(CREW, [reply.step], { storage: sqlite(folder) });
  const id = await slow.call("ask", 2);
  await slow.provider.received(1);
  const other = await thinking(CREW, [], { storage: sqlite(folder) });
  await other.call("cancel", id);
  other.app.superviseHordes({ leads: true });
  await closed(other.app);
  reply.give();
  await slow.app.close();
  expect([await other.call("view"), slow.logged]).toEqual(["cancelled", []]);
});

test("a process hands its horde to a server that appears, and takes it back when that one goes", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let isUp = false;
  const [reply, handover] = [held("r"), held()];
  const options = { isServed: () => isUp, host: { log: handover.give }, otherwise: "r" };
  const { app, call, provider } = await thinking(CREW, [reply.step], options);
  const id = await call("ask", 3);
  await provider.received(1);
  isUp = true;
  vi.advanceTimersByTime(1000);
  reply.give();
  await handover.step();
  expect(await call("status", id)).toMatchObject({ done: 1, queued: 2 });
  isUp = false;
  vi.advanceTimersByTime(1000);
  await closed(app);
  expect(await call("view")).toBe("got r, got r, got r, done");
});

test("a task cannot change the snapshot that the others get", async () => {
  expect(
    await failures(`cell A {
      on _grow(n: Int, seen: Map) { seen.all = push(seen.all, n)  seen[n] = 1  return len(seen) + len(seen.all) }
      on go() { return horde(_grow, [1, 2, 3], map("snapshot", map("all", []))) }
    }
    cell test T { rules { assert horde_results(go()) == [3, 3, 3] } }`),
  ).toEqual([]);
});

test("in a test cell, a horde's commits are held to the rules", async () => {
  expect(
    await failures(`cell A {
      memory { left: Map<String, Int>  right: Map<String, Int> }
      prove { even: len(left) == len(right) }
      on _work(n: Int) { left.set(n, 1)  return n }
      on _keep(n: Int) { if n != 2 { right.set(n, 1) } }
      on go() { return horde(_work, [1, 2, 3], map("on_result", "_keep")) }
    }
    cell test T { rules { assert horde_results(go()) == [1, (), 3] } }`),
  ).toEqual([]);
});

test("a voter may be given a lambda that waits", async () => {
  const { call } = await thinking(`cell A {
    on _judge(f: Any) { return f(1) }
    on poll() [task] { return vote(_judge, n => { sleep(1)  n }, 2).votes }
  }`);
  expect(await call("poll")).toEqual([1, 1]);
});

test("voters that ask for more tokens than a number holds still end", async () => {
  const source = `cell A {
    on _judge(n: Int) { think("a", map("max_tokens", n))  return think("b", map("max_tokens", 9)) }
    on poll(n: Int) [task] { set_budget(1000)  return vote(_judge, n, 3).count }
  }`;
  const { call } = await thinking(source, [], { models: openModels({ env: { SOMA_LLM_MOCK: "fixed:x" } }) });
  expect(await call("poll", 10n ** 400n)).toBe(3);
});

test("a tool cannot leave its capabilities through a horde or a vote", async () => {
  const source = `cell A {
    face { tool fan() [capability: "https://allowed.test/*"] }
    on _get(n: Int) { let kind = try { http_get("https://denied.test/") }.kind  publish("done", kind)  return kind }
    on fan() { let id = horde(_get, [1])  return vote(_get, 1, 1).winner }
    on ask() [task] { return think("go") }
  }`;
  const fetched: unknown[] = [];
  const fetch = async (url) => Response.json(fetched.push(url));
  const { app, call, provider } = await thinking(source, [tool("fan"), "ok"], { host: { fetch } });
  await Promise.all([closed(app, 2), call("ask")]);
  expect([provider.requests[1].toolResults, fetched]).toEqual([["type"], []]);
});

test("a deadline ends a call that holds the lock while the model stalls, whatever a try says", async () => {
  const source = `cell A {
    memory { log: List }
    on ask() { log.push(1)  try { think("go") }  return "caught" }
    on size() { return len(log) }
  }`;
  const { call } = await thinking(source, [{ fault: "stall" }], { deadline: 300 });
  expect([await call("ask"), await call("size")]).toEqual([expect.stringMatching(/^raises deadline/), 0]);
});

test("a computed `requires` is held to the model's capabilities", async () => {
  expect(await evaluate('let needs = ["eyes"]\n think("?", map("requires", needs))')).toMatch(/^raises type.*eyes/);
});

test.each([
  ["latency", { SOMA_LLM_MOCK_LATENCY_MS: "60000" }, "the model's reply"],
  ["rate limit", { SOMA_LLM_RPM: "1" }, "the rate limit"],
])("a test's scripted replies and echoes keep to the %s", async (_, env, awaited) => {
  const fails = `assert_fails think("?", map("timeout", 5)) matching "waiting for ${awaited}"`;
  const first = 'let _ = try { think("?", map("timeout", 5)) }';
  const program = programOf(`cell test T { rules { ${first}\n ${fails}\n mock think "x"\n ${fails} } }`);
  const results = await runTests(program, { models: openModels({ env }) });
  expect(results.map(({ message }) => message)).toEqual([undefined, undefined]);
});
