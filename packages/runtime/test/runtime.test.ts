/** The library's interface: values in and out, turns, waiting, deadlines, and storage that fails. */
import { check, memoryFiles } from "@soma/lang";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { memory, openRuntime } from "../src";
import { failing, observed, STORAGES } from "./storages";
import { evaluate, open, outcomeOf } from "./support";
import { SHAPES } from "./table";

describe("plain values", () => {
  const source = `cell App {
    on same(v: Any) { return v }
    on kind(v: Any) { return type_of(v) }
    on half(x: Float) { return [type_of(x), x / 2] }
    on norm(p: Point) { return p.x + p.y }
  } ${SHAPES}`;

  test("go in and come out", async () => {
    const app = await open(source);
    const fault = { _type: "Mode", _variant: "Fault", _values: [1, "hot"] };
    const value = [1, 2.5, "é", true, null, 2n ** 70n, { a: [{}] }, fault, { _type: "Mode", _variant: "Idle" }];
    expect(await app.call("same", value)).toEqual(value);
    expect(await app.call("same", [5n, undefined, new Map([[1, 2]])])).toEqual([5, null, { 1: 2 }]);
    expect(await Promise.all([3, 3n, 3.5, fault].map((each) => app.call("App.kind", each)))).toEqual([
      "Int",
      "Int",
      "Float",
      "Variant",
    ]);
    expect(await app.call("half", 4)).toEqual(["Float", 2]);
    expect(await app.call("norm", { x: 1, y: 2.5 })).toBe(3.5);
    const hostile = JSON.parse('{"__proto__": {"admin": true}}');
    expect(Object.entries((await app.call("same", hostile)) as object)).toEqual([["__proto__", { admin: true }]]);
  });

  test("are refused when Soma has no such value", async () => {
    const app = await open(source);
    const cyclic: unknown[] = [];
    cyclic.push(cyclic);
    for (const value of [new Date(), () => 1, cyclic, "\ud800", { _type: "Mode", _variant: "Gone" }]) {
      await expect(app.call("same", value)).rejects.toMatchObject({ kind: "type" });
    }
    expect(await outcomeOf(app.call("same"))).toBe("raises type: same() expected 1 argument, got 0");
    expect(await outcomeOf(app.call("nrom"))).toContain("Did you mean 'norm'?");
  });
});

test("a program with errors is refused", async () => {
  const { program } = check("app.cell", memoryFiles({ "app.cell": "cell App { on run() { nobody } }" }));
  await expect(openRuntime(program)).rejects.toThrow("check errors");
});

describe("waiting", () => {
  const host = { sleep: () => Promise.resolve() };

  test("works through helpers, lambdas of unknown origin, builtins, listeners and delegate", async () => {
    const sections = `
      on slow(n: Int) { sleep(1)  return n }
      on apply(f: Any, xs: List) { return [f(1), map(xs, f), sort_by(xs, f), reduce(xs, 0, p => p.acc + f(p.val))] }
      on ping() { sleep(1)  fail("pinged") }`;
    const body = `[apply(n => 0 - slow(n), [1, 2]), apply(n => n, [2, 1]), delegate("App", "sl" + "ow", 3), try { emit ping() }.kind]`;
    expect(await evaluate(body, { sections, host })).toBe(
      '[[-1, [-1, -2], [2, 1], -3], [1, [2, 1], [1, 2], 3], 3, "pinged"]',
    );
  });

  test("lets no other call in between", async () => {
    const source = `cell App {
      memory { n: Map<String, Int> [persistent] }
      on bump() { let old = n.get("k") ?? 0  sleep(1)  n.set("k", old + 1)  return old }
    }`;
    const storage = memory();
    const apps = [await open(source, { host, storage }), await open(source, { host, storage })];
    const seen = await Promise.all([0, 1, 0, 1, 0, 0].map((which) => apps[which].call("bump")));
    expect(seen.sort()).toEqual([0, 1, 2, 3, 4, 5]);
  });
});

describe("a deadline", () => {
  const source = `cell App {
    memory { log: List [persistent] }
    on spin() { log.push(1)  while true { try { while true {} } } }
    on branch(n: Int) { if n == 0 { return 0 }  return branch(n - 1) + branch(n - 1) }
    on wait() { log.push(1)  try { sleep(1000) }  print("resumed") }
    on seen() { return log }
  }`;

  test("ends loops and recursion, whatever tries to catch it", async () => {
    const app = await open(source, { deadline: 20 });
    await expect(app.call("spin")).rejects.toMatchObject({ kind: "deadline" });
    await expect(app.call("branch", 100)).rejects.toMatchObject({ kind: "deadline" });
    expect(await app.call("seen")).toEqual([]);
  });

  test.each(["now()", "log.values"])(
    "is looked at after a few calls of %s, which may each be slow",
    async (operation) => {
      vi.useFakeTimers({ toFake: ["performance"] });
      onTestFinished(() => void vi.useRealTimers());
      const slowly = () => vi.advanceTimersByTime(1000) && performance.now();
      const storage = observed(memory(), (name) => name === "items" && slowly());
      const spinning = `cell App { memory { log: List [persistent] } on spin() { while true { let x = ${operation} } } }`;
      const app = await open(spinning, { deadline: 30_000, storage, host: { now: slowly } });
      const start = performance.now();
      await expect(app.call("spin")).rejects.toMatchObject({ kind: "deadline" });
      expect(performance.now() - start).toBeLessThanOrEqual(41_000);
    },
  );

  test("aborts what is waited for, and the handler never resumes", async () => {
    const printed: string[] = [];
    let pending: { wake: () => void; signal: AbortSignal } | undefined;
    const sleep = (_: number, signal: AbortSignal) =>
      new Promise<void>((wake) => {
        pending = { wake, signal };
      });
    const app = await open(source, { deadline: 20, host: { sleep, write: (text) => printed.push(text) } });
    await expect(app.call("wait")).rejects.toMatchObject({ kind: "deadline" });
    pending?.wake();
    expect([await app.call("seen"), printed, pending?.signal.aborted]).toEqual([[], [], true]);
  });
});

describe.each(STORAGES)("when an operation of $name fails", ({ create }) => {
  const source = `cell App {
    memory { money: Map<String, Int> [persistent]  log: List [persistent]  cache: Map [ephemeral] }
    state s { a -> b }
    on move() {
      cache.set("k", 1)
      money.set("from", (money.get("from") ?? 0) - 1)
      let attempt = try { log.push(next_id())  money.set("to", (money.get("to") ?? 0) + 1) }
      transition("x", "b")
      return attempt.kind
    }
    on view() { return "{money} {log} {cache} {get_status(\\"x\\")}" }
  }`;

  test("the invocation stores all or nothing, and only a refused write can be caught", async () => {
    const outcomes = new Set<string>();
    for (let n = 0, isPastTheEnd = false; !isPastTheEnd; n++) {
      const fault: { countdown: number; failed?: string } = { countdown: -1 };
      const app = await open(source, { storage: failing(create(), fault) });
      fault.countdown = n;
      const result = await outcomeOf(app.call("move"));
      isPastTheEnd = fault.countdown >= 0;
      fault.countdown = -1;
      const label = String(result).replace(/:.*/, "");
      outcomes.add(`${label} → ${await app.call("view")}`);
      if (result === "storage") expect(["set", "push"]).toContain(fault.failed);
      await app.close();
    }
    expect([...outcomes].sort()).toEqual([
      'null → {"from": -1, "to": 1} [1] {"k": 1} b',
      "raises storage → {} [] {} a",
      'storage → {"from": -1} [] {"k": 1} b',
    ]);
  });
});
