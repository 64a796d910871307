import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Host, Storage } from "../src";
import { display, hostProgram } from "../src/hosting";
import { failing, observed, STORAGES } from "./storages";
import { outcomeOf, programOf } from "./support";

const program = programOf(`cell Bank {
  memory { money: Map<String, Int> [persistent]  seen: List [ephemeral]  invariant money >= 0 }
  on add(who: String, n: Int) {
    seen.push(who)
    publish("added", who)
    money.set(who, (money.get(who) ?? 0) + n)
    return next_id()
  }
  on tentative() { try { publish("lost", 1)  emit noted(1, 2)  fail("no") }  try { emit noted(3, 4) } }
  on noted(a: Int, b: Int) { }
  on dive(n: Int) { try { money.set("deep", n)  seen.push(n)  dive(n + 1) } }
  on spin() { money.set("spun", 1)  while true { } }
  on shout() { print("{money}") }
  on view() { return "{money} {seen}" }
}`);

async function host(storage: Storage, host: Partial<Host> = {}) {
  const app = await hostProgram(program, { storage, host, deadline: 500 });
  const events: string[] = [];
  app.subscribe(({ origin, name, json }) => events.push(`${origin} ${name} ${json}`));
  const together = (...calls: [string, ...unknown[]][]) =>
    Promise.all(calls.map((call) => outcomeOf(app.call(...call)).then((outcome) => String(outcome).split(":")[0])));
  return { app, events, together };
}

describe.each(STORAGES)("calls that are ready together, on $name", ({ create }) => {
  test("share commits, and are answered only after theirs", async () => {
    const log: string[] = [];
    const { app } = await host(observed(create(), (operation) => operation === "commit" && log.push(operation)));
    log.length = 0;
    await Promise.all(Array.from({ length: 200 }, () => app.call("add", "a", 1).then(() => log.push("answer"))));
    expect(log[0]).toBe("commit");
    expect(log.filter((entry) => entry === "commit").length).toBeLessThan(200);
    expect(await app.call("view")).toContain('{"a": 200}');
  });

  test("fail apart, however they fail", async () => {
    const { app, events, together } = await host(create());
    const results = await together(["add", "a", 1], ["add", "b", -1], ["dive", 0], ["spin"], ["add", "c", 2]);
    expect(results).toEqual(["1", "raises invariant", "raises stack_overflow", "raises deadline", "2"]);
    expect(await app.call("view")).toBe('{"a": 1, "c": 2} ["a", "c"]');
    expect(events).toEqual(['publish added "a"', 'publish added "c"']);
  });

  test("have committed before one that touches the outside world starts", async () => {
    const log: string[] = [];
    const storage = observed(create(), (operation) => operation === "commit" && log.push(operation));
    const { together } = await host(storage, { write: (text) => log.push(text) });
    log.length = 0;
    await together(["add", "a", 1], ["shout"], ["add", "a", 1]);
    expect(log).toEqual(["commit", '{"a": 1}\n', "commit", "commit"]);
  });

  test("store, and send, exactly what they acknowledge, whichever storage operation fails", async () => {
    // With the clock stopped the two calls always make one group, so each round has the same operations.
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const failed = new Set<string | undefined>();
    for (let n = 0; !failed.has(undefined); n++) {
      const fault: { countdown: number; failed?: string } = { countdown: -1 };
      const { app, events, together } = await host(failing(create(), fault));
      fault.countdown = n;
      const results = await together(["add", "a", 1], ["add", "b", 1]);
      fault.countdown = -1;
      failed.add(fault.failed);
      const acknowledged = ["a", "b"].filter((_, index) => results[index] !== "raises storage");
      const money = acknowledged.map((who) => `"${who}": 1`).join(", ");
      expect(await app.call("view")).toBe(`{${money}} [${acknowledged.map((who) => `"${who}"`).join(", ")}]`);
      expect(events).toEqual(acknowledged.map((who) => `publish added "${who}"`));
      await app.close();
    }
    expect([...failed]).toEqual(expect.arrayContaining(["begin", "get", "set", "savepoint", "release", "commit"]));
  });

  test("send no event of a try that failed", async () => {
    const { app, events } = await host(create());
    await app.call("tentative");
    expect(events).toEqual(["emit noted [3,4]"]);
  });
});

describe.each(STORAGES)("a request under a key, on $name", ({ create }) => {
  async function keyed() {
    const clock = { now: 1_000_000 };
    const { app } = await host(create(), { now: () => clock.now });
    const body = program.cells.get("Bank").handlers.get("add").body;
    const job = { body, present: display, presentFailure: String };
    const add = (key: string, n: number) =>
      outcomeOf(app.invokeOnce({ ...job, key, fingerprint: `${n}`, arguments: ["a", n] }));
    return { app, add, clock };
  }

  test("runs once, even when its repeat arrives in the same group", async () => {
    const { app, add } = await keyed();
    expect([...(await Promise.all([add("k", 5), add("k", 5)])), await add("k", 5)]).toEqual(["1", "1", "1"]);
    expect(await add("k", 6)).toMatch(/^raises conflict/);
    expect(await app.call("view")).toBe('{"a": 5} ["a"]');
  });

  test("leaves the key unused if it fails, and frees it after a day", async () => {
    const { add, clock } = await keyed();
    expect(await add("k", -1)).toMatch(/^raises invariant/);
    expect(await add("k", 1)).toBe("1");
    clock.now += 24 * 60 * 60 * 1000;
    expect(await add("k", 1)).toBe("1");
    clock.now += 1;
    expect(await add("k", 1)).toBe("2");
  });
});
