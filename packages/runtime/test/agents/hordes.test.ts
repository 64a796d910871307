import { describe, expect, test } from "vitest";
import { memory, sqlite } from "../../src";
import { scratchFolder } from "../storages";
import { failures, open } from "../support";
import { held, thinking } from "./support";

const CREW = `cell Crew {
  memory { log: List [persistent]  tries: Map<String, Int> [persistent] }
  on _ask(n: Int) [task] { return "{n}:{think(\\"q\\", map(\\"max_tokens\\", 10))}" }
  on _flaky(n: Int) [task] { tries.set(n, (tries.get(n) ?? 0) + 1)  think("q")  require tries.get(n) >= n else Flaky "try {n}"  return n }
  on _scaled(n: Int, by: Int) { return n * by }
  on _got(n: Int, result: Any) { log.push("got {result}")  require "{result}" != "20" else Refused }
  on _lost(n: Int, error: Map) { log.push("lost {n} {error.kind}") }
  on _done(id: String) { log.push("{horde_status(id).state}")  publish("done", id) }
  on _nest(n: Int) { log.push("level {n}")  horde(_nest, [n + 1]) }
  on ask(n: Int, width: Int) { return horde(_ask, range(0, n), map("concurrency", width, "on_result", "_got", "on_done", "_done")) }
  on thrifty(n: Int) { return horde(_ask, range(0, n), map("budget_tokens", 200, "on_error", "_lost", "on_done", "_done")) }
  on flaky() { return horde(Crew._flaky, [1, 2, 3], map("max_attempts", 2, "on_error", "_lost", "on_done", "_done")) }
  on applied() { return horde("_scaled", [1, 2, 3], map("snapshot", 10, "apply", "_got", "on_done", "_done")) }
  on called_back() { return horde(_scaled, [1, 2], map("snapshot", 10, "on_result", "_got", "on_error", "_lost")) }
  on cancelled() { let id = ask(3, 1)  return [horde_cancel(id), horde_cancel(id), horde_status(id).state] }
  on regret() { try { ask(1, 1)  fail("no") }  ask(2, 1)  fail("regret") }
  on nest() { horde(_nest, [0]) }
  on cancel(id: String) { return horde_cancel(id) }
  on status(id: String) { return horde_status(id) }
  on results(id: String) { return horde_results(id) }
  on view() { return join(log, ", ") }
}
cell Other { on peek(id: String) { return horde_status(id) } }`;

test.each([
  ["results come in input order", 'results(ask(2, 8)) == ["0:q", "1:q"]', "got 0:q, got 1:q, done"],
  ["an empty horde closes", 'status(ask(0, 1)).state == "done"', "done"],
  ["a task is retried, then given up", "results(flaky()) == [1, 2, ()]", "lost 3 Flaky, done"],
  ["a failed apply fails its task", "results(applied()) == [10, (), 30]", "got 10, got 30, done"],
  ["a failed on_result fails the attempt", "status(called_back()).failed == 1", "got 10, lost 2 Refused"],
  ["a cancelled horde starts nothing", 'cancelled() == [true, false, "cancelling"]', "cancelled"],
  [
    "a rolled-back handler starts none",
    'try { regret() }.kind == "regret" && try { status("Crew:h1") }.kind == "not_found"',
    "",
  ],
  ["only its owner sees a horde", 'try { peek(ask(0, 1)) }.kind == "not_found"', "done"],
  ["nesting stops", 'nest() == "Crew:h1"', "level 0, level 1, level 2, level 3"],
])("in a test cell, %s", async (_, claim, log) => {
  expect(await failures(`${CREW} cell test T { rules { assert ${claim}\n assert view() == "${log}" } }`)).toEqual([]);
});

function closed(app) {
  return new Promise((resolve) => app.subscribe(resolve));
}

test("tasks wait for the model together, up to the concurrency, and cancelling lets them finish", async () => {
  const reply = held("r");
  const { app, call, provider } = await thinking(CREW, [], { otherwise: reply.step });
  const id = await call("ask", 10, 3);
  await provider.received(3);
  expect(await call("status", id)).toMatchObject({ state: "running", total: 10, running: 3, queued: 7 });
  expect(await call("cancel", id)).toBe(true);
  reply.give();
  await closed(app);
  expect(await call("status", id)).toMatchObject({ state: "cancelled", done: 3, cancelled: 7, tokens: 45 });
});

test("a ceiling is never passed, and what does not fit is cancelled without on_error", async () => {
  const { app, call } = await thinking(CREW, [], { otherwise: "r" });
  const id = await call("thrifty", 50);
  await closed(app);
  const status = await call("status", id);
  expect(status).toMatchObject({ state: "exhausted", failed: 0, budget_tokens: 200, tokens: 15 * status.done });
  expect([status.done > 1, status.tokens <= 200, status.done + status.cancelled]).toEqual([true, true, 50]);
  expect(await call("view")).toBe("exhausted");
});

describe("servers on one database", () => {
  const leading = (leads: boolean) => ({ leads });

  test("leave a horde to the one that leads, and its successor finishes it", async () => {
    const folder = scratchFolder();
    const reply = held("first");
    const [follower, first, second] = [
      await thinking(CREW, [], { storage: sqlite(folder) }),
      await thinking(CREW, [], { storage: sqlite(folder), otherwise: reply.step }),
      await thinking(CREW, [], { storage: sqlite(folder), otherwise: "second" }),
    ];
    follower.app.superviseHordes(leading(false));
    const id = await follower.call("ask", 3, 1);
    first.app.superviseHordes(leading(true));
    await first.provider.received(1);
    const stopped = first.app.close();
    await follower.call("view");
    reply.give();
    await stopped;
    second.app.superviseHordes(leading(true));
    await closed(second.app);
    expect(await follower.call("results", id)).toEqual(["0:first", "1:second", "2:second"]);
    expect(follower.provider.requests).toEqual([]);
  });

  test("record each result once, even if both lead", async () => {
    const folder = scratchFolder();
    const reply = held("r");
    const servers = [];
    for (const _ of [1, 2]) servers.push(await thinking(CREW, [], { storage: sqlite(folder), otherwise: reply.step }));
    servers[0].app.superviseHordes(leading(true));
    const id = await servers[0].call("ask", 2, 2);
    servers[1].app.superviseHordes(leading(true));
    await Promise.all(servers.map(({ provider }) => provider.received(2)));
    reply.give();
    await Promise.race(servers.map(({ app }) => closed(app)));
    await servers[1].app.close();
    expect((await servers[0].call("view")).split(", ").sort()).toEqual(["done", "got 0:r", "got 1:r"]);
    expect(await servers[0].call("status", id)).toMatchObject({ done: 2, failed: 0 });
  });

  test("pause a horde whose target is gone", async () => {
    const storage = memory();
    const before = await thinking(CREW, [], { storage });
    before.app.superviseHordes(leading(false));
    const id = await before.call("ask", 1, 1);
    const after = await open(CREW.replaceAll("_ask", "_renamed"), { storage });
    expect(await after.call("status", id)).toMatchObject({ state: "paused", queued: 1 });
  });
});

test("a library's runtime finishes its hordes before it closes", async () => {
  const storage = memory();
  const app = await open(CREW, { storage });
  await app.call("applied");
  await app.close();
  expect(await (await open(CREW, { storage })).call("view")).toBe("got 10, got 30, done");
});
