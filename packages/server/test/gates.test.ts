import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, test } from "vitest";
import { serve } from "../src";
import { COUNTER, cell, exchange, programOf, served } from "./support";

const APP = cell(COUNTER);
const HOST = "Host: localhost";

describe("framing", () => {
  test.each([
    [["Content-Length: 2", "Content-Length: 2"]],
    [["Content-Length: 2, 2"]],
    [["Content-Length: two"]],
    [["Content-Length: -2"]],
    [["Content-Length: 2", "Transfer-Encoding: chunked"]],
  ])("%j is answered 400, and the connection closed", async (headers) => {
    const { port, get } = await served(APP);
    const { status, text } = await exchange(port, ["POST /bump HTTP/1.1", HOST, ...headers, "", "{}"].join("\r\n"));
    expect([status, JSON.parse(text).kind]).toEqual([400, "bad_request"]);
    expect((await get("/count")).json).toEqual({ result: 0 });
  });

  test("a body over the limit is refused unread, ahead of every other rule", async () => {
    const { raw, post } = await served(APP, { settings: "max_body = 10", token: "secret" });
    for (const more of [[], ["Expect: 100-continue"]]) {
      expect((await raw("POST /bump", ["Host: elsewhere.test", "Content-Length: 11", ...more])).status).toBe(413);
    }
    const chunked = [HOST, "Authorization: Bearer secret", "Transfer-Encoding: chunked"];
    const { status, text } = await raw("POST /bump", chunked, "b\r\n{         }\r\n0\r\n\r\n");
    expect([status, JSON.parse(text).kind]).toEqual([413, "too_large"]);
    expect((await post("/bump", "{        }", { authorization: "Bearer secret" })).json).toEqual({ result: 1 });
  });

  test("a client that sends all of a large body before it reads still learns why", async () => {
    const { port } = await served(APP, { settings: "max_body = 10" });
    const socket = connect({ port, host: "127.0.0.1", allowHalfOpen: true }).setEncoding("utf8");
    const request = `POST /bump HTTP/1.1\r\n${HOST}\r\nContent-Length: 30000000\r\n\r\n${"x".repeat(30_000_000)}`;
    await once(socket.end(request), "finish");
    expect((await socket.toArray()).join("")).toMatch(/^HTTP\/1.1 413/);
  });

  test("a body within the limit is invited", async () => {
    const { whole } = await (await served(APP)).raw(
      "POST /bump",
      [HOST, "Content-Length: 2", "Expect: 100-continue"],
      "{}",
    );
    expect(whole).toMatch(/^HTTP\/1.1 100 .*HTTP\/1.1 200 /s);
  });

  test.each(["POST /bump HTTP/1.1\r\nHo", `POST /bump HTTP/1.1\r\n${HOST}\r\nContent-Length: 9\r\n\r\n{`])(
    "a client that stops after %j is answered 408",
    async (text) => {
      const { port } = await served(APP, { receiveTimeout: 50 });
      expect((await exchange(port, text)).status).toBe(408);
    },
  );
});

describe("loopback protection", () => {
  test.each<[string, string[], number]>([
    ["GET /count", ["Host: LOCALHOST:80"], 200],
    ["GET /count", ["Host: [::1]:80"], 200],
    ["GET /count", ["Host: rebound.test"], 403],
    ["GET /count", ["Host: 127.0.0.1.rebound.test"], 403],
    ["GET /count", ["Host: localhost:80@rebound.test"], 403],
    ["GET /count", [HOST, HOST], 403],
    ["GET /count", [HOST, "Origin: https://other.test"], 200],
    ["POST /bump", [HOST, "Origin: http://localhost:5173"], 200],
    ["POST /bump", [HOST, "Origin: https://app.test"], 200],
    ["POST /bump", [HOST, "Origin: https://other.test"], 403],
    ["POST /bump", [HOST, "Origin: http://localhost.other.test"], 403],
    ["POST /bump", [HOST, "Origin: null"], 403],
    ["DELETE /bump", [HOST, "Origin: file://localhost"], 403],
    ["POST /bump", [HOST, "Origin: http://localhost/", "Origin: http://localhost/"], 403],
  ])("%s with %j is %i", async (line, headers, status) => {
    const { raw } = await served(APP, { settings: 'cors = ["https://app.test"]' });
    expect((await raw(line, headers)).status).toBe(status);
  });

  test("is off beyond loopback, where a missing token is warned of", async () => {
    const { raw, lines } = await served(APP, { loopback: false });
    expect(lines).toEqual([expect.stringContaining("has no token")]);
    expect((await raw("POST /bump", ["Host: bank.test", "Origin: https://other.test"])).status).toBe(200);
  });
});

describe("CORS", () => {
  const preflight = (origin: string) => ({
    origin,
    "access-control-request-method": "POST",
    "access-control-request-headers": "authorization",
  });

  test("a listed origin passes its preflight without the token, and can read a refusal", async () => {
    const { send, post } = await served(APP, { settings: 'cors = ["https://app.test"]', token: "secret" });
    const allowed = { "access-control-allow-origin": "https://app.test" };
    expect(await send("OPTIONS", "/bump", undefined, preflight("https://app.test"))).toMatchObject({
      status: 204,
      headers: { ...allowed, "access-control-allow-headers": "authorization" },
    });
    expect(await post("/bump", "", { origin: "https://app.test" })).toMatchObject({ status: 401, headers: allowed });
  });

  test.each(['cors = ["https://app.test"]', ""])("with %j, another's preflight runs no endpoint", async (settings) => {
    const { send, get } = await served(APP, { settings });
    const { headers } = await send("OPTIONS", "/bump", undefined, preflight("https://other.test"));
    expect(headers["access-control-allow-origin"]).toBeUndefined();
    expect((await get("/count")).json).toEqual({ result: 0 });
  });

  test("* allows all, and an OPTIONS that is no preflight is the program's", async () => {
    const { send } = await served(cell("on request(method: String) { method }"), { settings: 'cors = ["*"]' });
    expect(await send("POST", "/x", "", { origin: "https://any.test" })).toMatchObject({
      status: 200,
      headers: { "access-control-allow-origin": "*" },
    });
    expect((await send("OPTIONS", "/x")).json).toEqual({ result: "OPTIONS" });
  });
});

describe("the rate limit", () => {
  const from = (address: string) => ({ "x-forwarded-for": address });

  test("counts guesses of the token too, and believes no header", async () => {
    const { get } = await served(APP, { settings: "rate_limit = 2", token: "secret" });
    for (const address of ["192.0.2.1", "192.0.2.2"]) expect((await get("/count", from(address))).status).toBe(401);
    const { status, json, headers } = await get("/count", { authorization: "Bearer secret" });
    expect([status, json.kind, headers["retry-after"]]).toEqual([429, "rate_limited", expect.stringMatching(/^\d+$/)]);
  });

  test("with trust_proxy goes by the address that the proxy added", async () => {
    const { get } = await served(APP, { settings: "rate_limit = 1\ntrust_proxy = true" });
    expect((await get("/count", from("192.0.2.1"))).status).toBe(200);
    expect((await get("/count", from("192.0.2.2"))).status).toBe(200);
    expect((await get("/count", from("192.0.2.3, 192.0.2.1"))).status).toBe(429);
  });
});

describe("the token", () => {
  test("is needed everywhere but for health", async () => {
    const { get, raw } = await served(APP, { token: "secret" });
    for (const path of ["/count", "/none", "/static/a", "/__soma/", "/__soma/metrics", "/__soma/health/../../count"]) {
      expect([path, (await raw(`GET ${path}`)).status]).toEqual([path, 401]);
    }
    for (const authorization of ["Bearer secre", "Bearer secret2", "Basic secret", "Bearer ", "secret"]) {
      expect(await get("/count", { authorization })).toMatchObject({
        status: 401,
        headers: { "www-authenticate": "Bearer" },
      });
    }
    expect((await get("/count", { authorization: "bearer secret" })).status).toBe(200);
    expect((await get("/__soma/health")).status).toBe(200);
  });

  test.each([undefined, "", "secret\n"])("of %j stops start-up when soma.toml names a variable", async (token) => {
    const started = serve(programOf(APP, 'token_env = "APP_TOKEN"'), { port: 0, token });
    await expect(started).rejects.toThrow(/APP_TOKEN.* is (not set|wrapped in white space)/);
  });
});

test("beyond loopback, /__soma/ is off however it is spelt, unless there is a token", async () => {
  const [open, guarded] = [await served(APP, { loopback: false }), await served(APP, { loopback: false, token: "t" })];
  for (const path of [
    "/__soma",
    "/__soma/",
    "/__soma/metrics",
    "/%5F_soma/metrics",
    "http://localhost/__soma/metrics",
  ]) {
    expect([path, (await open.raw(`GET ${path}`)).status]).toEqual([path, 404]);
  }
  expect((await open.get("/__soma/health")).status).toBe(200);
  expect((await guarded.get("/__soma/metrics", { authorization: "Bearer t" })).status).toBe(200);
});
