import { once } from "node:events";
import { connect } from "node:net";
import { setImmediate } from "node:timers/promises";
import { memory } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import { serve } from "../src";
import { COUNTER, cell, heldSleep, programOf, served } from "./support";

const APP = cell(
  COUNTER,
  "on nap() { bump() sleep(60000) }",
  'on third() { require count() >= 1 else conflict return response(201, bump(), "X-A", "b") }',
  "on echo(data: Map) { bump() return data }",
  "on spin() { bump() while true { } }",
  "on fetch(url: String) { return http_get(url) }",
);

describe("Idempotency-Key", () => {
  const key = { "idempotency-key": "k1" };

  test("repeats get the stored reply and run nothing, also when they race", async () => {
    const { post, get } = await served(APP);
    await post("/bump");
    for (const answer of await Promise.all([1, 2, 3].map(() => post("/third", "", key)))) {
      expect(answer).toMatchObject({ status: 201, text: '{"result":2}', headers: { "x-a": "b" } });
    }
    expect((await get("/count")).json).toEqual({ result: 2 });
  });

  test("another request under the key is a conflict", async () => {
    const { post, send } = await served(APP);
    await post("/echo", '{"a":1}', key);
    expect((await post("/echo", '{"a":2}', key)).status).toBe(409);
    expect((await post("/bump", "", key)).status).toBe(409);
    expect((await send("PUT", "/echo", '{"a":1}', key)).status).toBe(409);
    expect((await post("/bump", "", { "idempotency-key": "k".repeat(256) })).status).toBe(400);
  });

  test("a request that failed did not use its key, and a key lasts a day", async () => {
    let now = 0;
    const { post } = await served(APP, { host: { now: () => now } });
    expect((await post("/third", "", key)).status).toBe(409);
    await post("/bump");
    expect((await post("/third", "", key)).json).toEqual({ result: 2 });
    now = 24 * 3600_000 + 1;
    expect((await post("/third", "", key)).json).toEqual({ result: 3 });
  });

  test("one user does not get the reply that another earned", async () => {
    const { post } = await served(cell("on request(m: String, p: String, b: String, headers: Map) { headers }"));
    await post("/me", "", { ...key, authorization: "Bearer ana" });
    expect((await post("/me", "", { ...key, authorization: "Bearer bo" })).status).toBe(409);
  });
});

test.each(["/spin", "/nap"])("%s is rolled back at the deadline, and the next request is served", async (path) => {
  const { post } = await served(APP, { settings: "deadline = 0.2" });
  const { status, json } = await post(path);
  expect([status, json.kind]).toEqual([503, "deadline"]);
  expect((await post("/count")).json).toEqual({ result: 0 });
});

test("past the limit of waiting requests, more are turned away", async () => {
  const { host, asleep, wake } = heldSleep();
  const { post } = await served(APP, { host, maxWaiting: 2 });
  const napping = post("/nap");
  await asleep;
  const answers = [post("/bump"), post("/bump"), post("/bump")];
  expect(await Promise.race(answers)).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
  wake();
  await Promise.all([napping, ...answers]);
  expect((await post("/count")).json).toEqual({ result: 3 });
});

test("so are bodies, past the limit of waiting bytes, until those are answered", async () => {
  const { host, asleep, wake } = heldSleep();
  const source = cell("on keep(body: String) { sleep(1) return len(body) }");
  const { post } = await served(source, { host, maxWaitingBytes: 10 });
  const first = post("/keep", "over the limit, but alone");
  await asleep;
  expect(await post("/keep", "x")).toMatchObject({ status: 503, json: { kind: "overloaded" } });
  wake();
  expect([(await first).json, (await post("/keep", "x")).json]).toEqual([{ result: 25 }, { result: 1 }]);
});

test("a body counts as the memory that it takes once parsed", async () => {
  const { host, asleep, wake } = heldSleep();
  const source = cell("on keep(items: List) { sleep(1) return len(items) }");
  const { post } = await served(source, { host, maxWaitingBytes: 10_000 });
  const first = post("/keep", "[1]");
  await asleep;
  expect((await post("/keep", JSON.stringify(Array(100).fill({})))).json.kind).toBe("overloaded");
  wake();
  expect((await first).status).toBe(200);
});

test("a failed commit is a 500 that keeps its cause for the log", async () => {
  const storage = memory();
  const { post, lines } = await served(APP, { storage });
  const { commit } = storage;
  storage.commit = () => {
    storage.commit = commit;
    throw new Error("/srv/data is full");
  };
  const { status, json } = await post("/bump");
  expect([status, json.kind, json.error.includes("/srv"), lines[0]?.includes("/srv")]).toEqual([
    500,
    "storage",
    false,
    true,
  ]);
  expect((await post("/bump")).json).toEqual({ result: 1 });
});

test("a program cannot call its own server, but can call another", async () => {
  const [{ post, port }, other] = [await served(APP), await served(APP)];
  const fetched = async (url: string) => (await post("/fetch", JSON.stringify({ url }))).json;
  for (const name of ["127.0.0.1", "localhost"]) {
    expect(await fetched(`http://${name}:${port}/count`)).toMatchObject({ kind: "self_call", status: 0 });
  }
  expect(await fetched(`${other.url}/count`)).toEqual({ result: 0 });
});

describe("starting", () => {
  const HOOKS = cell(
    "memory { steps: List<String> }",
    'on init() { steps.push("init") }',
    'on start() { steps.push("start") sleep(1) }',
    "on seen() { return steps.values }",
  );

  test("start and then init run before any request", async () => {
    const free = await served(APP);
    await free.close();
    const { host, asleep, wake } = heldSleep();
    const starting = served(HOOKS, { host, port: free.port });
    await asleep;
    const early = connect(free.port, "127.0.0.1").setEncoding("utf8");
    await new Promise((sent) =>
      early.write("GET /seen HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n", sent),
    );
    // Node itself answers this one, by when it has read the other.
    await once(connect(free.port, "127.0.0.1").end("?\r\n\r\n").resume(), "close");
    wake();
    await starting;
    expect((await early.toArray()).join("")).toMatch(/\["start","init"\]$/);
  });

  test("a hook that fails stops the server", async () => {
    const started = serve(programOf(cell('on init() { fail("no_config") }')), { port: 0 });
    await expect(started).rejects.toThrow(/`init` handler failed: error\[no_config\]/);
  });

  test("a port in use is named, and no hook runs", async () => {
    const { port } = await served(APP);
    const printed: string[] = [];
    const started = serve(programOf(cell('on start() { print("ran") }')), {
      port,
      host: { write: (text) => printed.push(text) },
    });
    await expect(started).rejects.toThrow(`port ${port} of 127.0.0.1: it is in use`);
    expect(printed).toEqual([]);
  });
});

test("closing finishes what is under way, and waits for no idle connection", async () => {
  const { host, asleep, wake } = heldSleep();
  const { post, close, port } = await served(APP, { host });
  await once(
    connect(port, "127.0.0.1").on("error", () => {}),
    "connect",
  );
  const napping = post("/nap");
  await asleep;
  const closed = close();
  wake();
  expect((await napping).status).toBe(200);
  await closed;
  await expect(post("/count")).rejects.toThrow();
});

describe("a large answer that a client is slow to read", () => {
  const SIZE = 30_000_000;

  async function stalled(options = {}) {
    const server = await served(cell(`on large() { html(pad_left("", ${SIZE}, "x")) }`), options);
    const socket = connect(server.port, "127.0.0.1").on("error", () => {});
    socket.write("GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n");
    await once(socket, "readable");
    const received = async () => Buffer.concat(await socket.toArray()).length;
    return { close: server.close, received };
  }

  test("is sent whole before the server closes", async () => {
    const { close, received } = await stalled();
    const closed = close();
    await setImmediate();
    expect(await received()).toBeGreaterThan(SIZE);
    await closed;
  });

  test.each([{ grace: 10 }, { receiveTimeout: 100, grace: 1e9 }])("is given up with %j", async (options) => {
    const { close, received } = await stalled(options);
    await close();
    expect(await received()).toBeLessThan(SIZE);
  });
});
