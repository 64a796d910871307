import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { mockedHttpFailure, refusedHttpCall } from "../../src/builtins/http/failures";
import { EventStream, HttpResponse } from "../../src/builtins/responses";
import { display } from "../../src/values/display";
import { evaluate } from "../support";
import { table } from "../table";
import { builtins, builtinsWith } from "./library";

async function answer(request, response) {
  const [, route, argument] = request.url.split("/");
  const { method, headers } = request;
  const body = await readText(request);
  if (route === "echo") response.end(JSON.stringify([method, headers["content-type"], body, headers.authorization]));
  else if (route === "reply") response.writeHead(Number(argument)).end(body);
  else if (route === "redirect") response.writeHead(Number(argument), { location: body || "/echo" }).end();
  else if (route === "hops") response.writeHead(302, { location: argument > 1 ? `${argument - 1}` : "/echo" }).end();
  else if (route === "stall") response.write("begun");
  else request.socket.destroy();
}

async function listen() {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

const home = await listen();
const away = await listen();

afterAll(() => {
  for (const { server } of [home, away]) server.close().closeAllConnections();
});

/** `HOME` and `AWAY` stand for the two servers. */
function call(source: string) {
  return evaluate(source.replaceAll("HOME", home.url).replaceAll("AWAY", away.url));
}

const SECRET = 'map("headers", map("Authorization", 7))';

describe("the HTTP client", () => {
  test.each([
    [`http_get("HOME/echo", ${SECRET})`, '["GET", null, "", "7"]'],
    ['http_delete("HOME/echo")', '["DELETE", null, "", null]'],
    ['http_post("HOME/echo", [1.0, ()])', '["POST", "application/json", "[1.0,null]", null]'],
    ['http_put("HOME/echo", "[1]")', '["PUT", "application/json", "[1]", null]'],
    ['http_patch("HOME/echo", "é")', '["PATCH", "text/plain; charset=utf-8", "é", null]'],
    ['http_post("HOME/echo", "a", map("headers", map("Content-Type", "text/csv")))[1]', "text/csv"],
    ['http_post("HOME/reply/201", map("b", 9007199254740993, "1", 2))', '{"b": 9007199254740993, "1": 2}'],
    ['[http_post("HOME/reply/200", "5"), http_post("HOME/reply/200", "[oops")]', '["5", "[oops"]'],
    ['type_of(http_post("HOME/reply/200", [map("_type", "Admin")]))', "String"],
    ['[http_get("HOME/reply/204")]', '[""]'],
    [
      'http_post("HOME/reply/503", [1])',
      '{"error": "http_status: the server answered 503", "kind": "http_status", "status": 503, "body": [1]}',
    ],
    ['http_get("HOME/hops/5")[0]', "GET"],
    ['http_get("HOME/hops/6").error', "network: more than 5 redirects"],
    ['http_get("HOME/redirect/307")[0]', "GET"],
    ['http_post("HOME/redirect/307", "").status', "307"],
    [`http_post("HOME/redirect/303", "", ${SECRET})`, '["GET", null, "", "7"]'],
    [`http_post("HOME/redirect/302", "AWAY/echo", ${SECRET})`, '["GET", null, "", null]'],
    ['http_post("HOME/reply/200", "12345", map("max_bytes", 5))', "12345"],
    [
      'without(http_get("HOME/stall", map("max_bytes", 4)), "error")',
      '{"kind": "too_large", "status": 0, "body": null}',
    ],
    ['http_get("HOME/stall", map("timeout", 20)).kind', "timeout"],
    ['http_get("HOME/hang-up").kind', "network"],
    ['http_get("data:,text").error', "network: the URL must start with http:// or https://"],
  ])("%s", async (source, expected) => {
    expect(await call(source)).toBe(expected);
  });

  test.each([
    'map("retries", 1)',
    'map("timeout", 0)',
    'map("max_bytes", "5")',
    'map("headers", map("a", []))',
    'map("headers", map("a", "b\\r\\nc: d"))',
    '"options"',
  ])("refuses the options %s", async (options) => {
    expect(await call(`http_get("HOME/echo", ${options})`)).toMatch(/^raises type: http_get\(\)/);
  });

  test("a server that has stopped is refused", async () => {
    const { server, url } = await listen();
    await once(server.close(), "close");
    expect(await evaluate(`http_get("${url}").kind`)).toBe("refused");
  });

  test("a passed deadline ends the call rather than giving a result", async () => {
    const deadline = new AbortController();
    const arrived = once(home.server, "request");
    const pending = builtinsWith({ signal: deadline.signal }).suspending.http_get(`${home.url}/stall`).next().value;
    await arrived;
    deadline.abort(new Error("too late"));
    await expect(pending).rejects.toThrow("too late");
  });

  test("scripted failures have the shape of real ones", () => {
    const failures = [mockedHttpFailure("status_503: busy"), mockedHttpFailure("timeout: slow")];
    expect(failures.map(display)).toEqual([
      '{"error": "http_status: busy", "kind": "http_status", "status": 503, "body": "busy"}',
      '{"error": "timeout: slow", "kind": "timeout", "status": 0, "body": null}',
    ]);
    expect(refusedHttpCall().get("kind")).toBe("refused");
  });
});

describe("responses", () => {
  table`
    response(201, [1], "X-Id", 7, "_status", 500) ⟶ {"_status": 201, "_body": [1], "X-Id": 7}
    response(200, "", "X-Id") ⟶ raises type
    response("200", "") ⟶ raises type
    html("<p>") ⟶ {"_status": 200, "_body": "<p>", "_content_type": "text/html; charset=utf-8"}
    html(404, "<p>", "A", "b") ⟶ {"_status": 404, "_body": "<p>", "A": "b", "_content_type": "text/html; charset=utf-8"}
    redirect("/next") ⟶ {"_status": 302, "_body": "", "Location": "/next"}
    refusal("not_found", "no order") ⟶ {"_status": 404, "_body": {"error": "not_found: no order", "kind": "not_found"}}
    map(["unauthorized", "forbidden", "conflict", "invariant", "rate_limited", "budget"], k => refusal(k)._status) ⟶ [401, 403, 409, 422, 429, 400]
    sse("a", "b") ⟶ {"_sse": true, "_streams": ["a", "b"]}
  `;

  test("their mark survives a change, and no data can imitate it", () => {
    const answer = builtins.response(200, "ok");
    expect(builtins.with(answer, "X-Id", 7)).toBeInstanceOf(HttpResponse);
    expect(builtins.sse()).toBeInstanceOf(EventStream);
    expect(builtins.from_json(builtins.to_json(answer))).not.toBeInstanceOf(HttpResponse);
    expect(builtins.merge(builtins.map(), answer)).not.toBeInstanceOf(HttpResponse);
  });
});
