import websocket from "@fastify/websocket";
import Fastify from "fastify";
import { expect, onTestFinished, test } from "vitest";
import { somaPlugin } from "../src";
import { COUNTER, cell, eventStream, programOf, webSocket } from "./support";

const APP = cell(
  COUNTER,
  "on start() { bump() }",
  "on request(method: String, path: String) { [path] }",
  "on events() { sse() }",
  'on ws(message: String) { "{message}{count()}" }',
);

function host() {
  const app = Fastify();
  onTestFinished(() => app.close());
  return app;
}

test("programs under prefixes keep apart from each other and from the app", async () => {
  const app = host();
  await app.register(websocket);
  app.post("/own", async (request) => ({ parsed: request.body }));
  const settings = 'cors = ["https://app.test"]\nrate_limit = 100';
  await app.register(somaPlugin, { program: programOf(APP, settings), prefix: "/v1/a" });
  await app.register(somaPlugin, { program: programOf(APP, settings), prefix: "/b", token: "secret" });
  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  const post = async (path: string, headers = {}) => (await app.inject({ method: "POST", url: path, headers })).json();

  expect(await post("/v1/a/bump")).toEqual({ result: 2 });
  expect(await post("/v1/a/x/y?z")).toEqual(["/x/y"]);
  expect(await post("/v1/a")).toEqual(["/"]);
  expect(await post("/v1/ab")).toMatchObject({ statusCode: 404 });
  expect(await post("/b/count")).toMatchObject({ kind: "unauthenticated" });
  expect(await post("/b/count", { authorization: "Bearer secret" })).toEqual({ result: 1 });
  expect((await app.inject({ method: "POST", url: "/own", payload: { a: 1 } })).json()).toEqual({ parsed: { a: 1 } });
  expect(await (await webSocket(`${url}/v1/a`)).ask("n=")).toBe("n=2");
  const preflight = { origin: "https://app.test", "access-control-request-method": "POST" };
  expect((await app.inject({ method: "OPTIONS", url: "/b/bump", headers: preflight })).statusCode).toBe(204);
  expect((await app.inject({ method: "OPTIONS", url: "/bb" })).statusCode).toBe(404);
});

test("the app's own hooks guard the program, and answer in their own way", async () => {
  const app = host();
  app.addHook("onRequest", async () => {
    throw Object.assign(new Error("members only"), { statusCode: 402 });
  });
  await app.register(somaPlugin, { program: programOf(APP) });
  expect((await app.inject("/count")).json()).toMatchObject({ statusCode: 402, message: "members only" });
});

test("a start hook that fails stops the app", async () => {
  const app = host().register(somaPlugin, { program: programOf(cell('on start() { fail("no") }')) });
  await expect(app.ready()).rejects.toThrow("`start` handler failed");
});

test("closing the app ends the program's streams", async () => {
  const app = host().register(somaPlugin, { program: programOf(APP) });
  const { next } = await eventStream(`${await app.listen({ host: "127.0.0.1", port: 0 })}/events`);
  await next();
  await app.close();
  expect(await next()).toBeUndefined();
});
