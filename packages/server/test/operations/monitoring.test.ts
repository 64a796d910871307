import { rmSync } from "node:fs";
import { join } from "node:path";
import { memory } from "@soma/runtime";
import { register } from "prom-client";
import { expect, test, vi } from "vitest";
import { COUNTER, cell, heldSleep, served } from "../support";
import { servedShop, shop } from "./support";

test("metrics count requests by handler and status, and instances by state", async () => {
  const [{ get, go }, other] = [await servedShop(), await servedShop()];
  for (const id of ["a", "b", "b"]) await go(id, "review");
  await get("/__soma/metrics");
  await go("a", "paid");
  await get("/no/such/path");
  const { text, headers } = await get("/__soma/metrics");
  expect(headers["content-type"]).toMatch(/^text\/plain; version=0\.0\.4/);
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'soma_http_requests_total{handler="go",status="200"} 3',
      'soma_http_requests_total{handler="go",status="409"} 1',
      'soma_http_requests_total{handler="",status="404"} 1',
      'soma_http_request_duration_seconds_count{handler="go"} 4',
      'soma_instances{cell="Shop",machine="order",state="placed"} 0',
      'soma_instances{cell="Shop",machine="order",state="review"} 1',
      'soma_instances{cell="Shop",machine="order",state="paid"} 1',
      "soma_leader 0",
      expect.stringMatching(/^process_resident_memory_bytes [1-9]/),
    ]),
  );
  expect((await other.get("/__soma/metrics")).text).not.toContain('handler="go"');
  expect(register.getMetricsAsArray()).toEqual([]);
});

test("while a handler holds the lock they still answer, show only what has committed, and health tells of a full queue", async () => {
  const { host, asleep, wake } = heldSleep();
  const source = shop().replace("sleep(500)", 'transition("x", "review") sleep(500)');
  const { get, post, go } = await servedShop({ host, maxWaiting: 1 }, source);
  const napping = post("/nap");
  await asleep;
  expect(await get("/__soma/health")).toMatchObject({ status: 200, json: { status: "ok" } });
  expect((await get("/__soma/metrics")).text).toContain('state="review"} 0');
  expect((await get("/__soma/?id=x")).text).toContain("It has never moved.");
  const queued = go("a", "review");
  const isQueued = async () => (await get("/__soma/metrics")).text.includes("soma_invocations_waiting 1");
  await vi.waitUntil(isQueued, { timeout: 60_000 });
  expect(await get("/__soma/health")).toMatchObject({ status: 503, json: { kind: "overloaded" } });
  wake();
  await Promise.all([napping, queued]);
  expect((await get("/__soma/metrics")).text).toContain('state="review"} 2');
});

test("metrics say which of two servers runs the ticks", async () => {
  const source = "cell Clock { every 1h { return 1 } }";
  const first = await servedShop({}, source);
  const second = await servedShop({ directory: first.directory }, source);
  expect((await first.get("/__soma/metrics")).text).toContain("\nsoma_leader 1");
  expect((await second.get("/__soma/metrics")).text).toContain("\nsoma_leader 0");
});

test("all but health need the token, and the page that asks for it tells nothing", async () => {
  const { get } = await servedShop({ token: "secret" });
  expect((await get("/__soma/health")).status).toBe(200);
  for (const path of ["/__soma", "/__soma/", "/__soma/metrics", "/__soma/openapi.json"]) {
    expect(await get(path)).toMatchObject({ status: 401, json: { kind: "unauthenticated" } });
    const page = await get(path, { accept: "text/html" });
    expect([page.status, /needs its token/.test(page.text), /Shop/.test(page.text)]).toEqual([401, true, false]);
    expect((await get(path, { authorization: "Bearer secret" })).status).toBe(200);
  }
});

test("all but health are off on a server that is open to a network", async () => {
  const { get } = await servedShop({ loopback: false });
  const paths = ["/__soma/health", "/__soma", "/__soma/", "/__soma/metrics", "/%5F_soma/openapi.json"];
  expect(await Promise.all(paths.map(async (path) => (await get(path)).status))).toEqual([200, 404, 404, 404, 404]);
});

test("the dashboard does without a database, a drawing or a verifier's report", async () => {
  const long = Array.from({ length: 150 }, (_, state) => `s${state}`).join(" -> ");
  const findings = vi.fn(() => Promise.reject(new Error("out of <memory>")));
  const { get } = await served(shop(long), { findings });
  expect(findings).not.toHaveBeenCalled();
  await get("/__soma/");
  const { text } = await get("/__soma/");
  expect(text).toMatch(/too large to draw.*counted only when.*did not finish: out of &lt;memory&gt;/s);
  expect(findings).toHaveBeenCalledOnce();
});

test("health fails while storage does, and recovers with no other request", async () => {
  const storage = memory();
  const { get, post, lines } = await served(cell(COUNTER), { storage });
  const health = async () => (await get("/__soma/health")).status;
  const refuse = () => {
    throw new Error("disk full");
  };
  const fault = vi.spyOn(storage, "savepoint").mockImplementation(refuse);
  expect([await health(), (await post("/bump")).status]).toEqual([200, 500]);
  expect([await health(), (await get("/count")).status, await health()]).toEqual([503, 200, 503]);
  expect((await get("/__soma/health")).json).toEqual({ kind: "storage", error: expect.not.stringMatching(/disk/) });
  expect(lines.at(-1)).toMatch(/health → 503.*disk full/);
  fault.mockRestore();
  await vi.waitUntil(async () => (await health()) === 200, { timeout: 60_000 });
});

test("health fails on an idle server whose database has been deleted", async () => {
  const { get, directory } = await servedShop();
  rmSync(join(directory, ".soma_data"), { recursive: true });
  await vi.waitUntil(async () => (await get("/__soma/health")).status === 503, { timeout: 60_000 });
});

test("a server warns of another version of its cells on its data, and of no other server", async () => {
  const first = await servedShop();
  const warningsOf = async (source: string) => {
    const { lines, close } = await servedShop({ directory: first.directory }, source);
    await close();
    return lines.filter((line) => line.includes("another version"));
  };
  const next = shop("placed -> paid");
  expect(await warningsOf(next)).toEqual([expect.stringMatching(/^process \d+ serves another version of Shop /)]);
  expect([await warningsOf(shop()), await warningsOf(cell(COUNTER))]).toEqual([[], []]);
  await first.close();
  expect(await warningsOf(next)).toEqual([]);
});
