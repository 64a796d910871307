import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, test } from "vitest";
import { cell, eventStream, served, webSocket } from "./support";

const APP = cell(
  "on everything() { return sse() }",
  'on some() { return sse("a", "noted") }',
  "on say(name: String, text: String) { publish(name, text) }",
  'on note() { emit noted(map("n", 1)) }',
  "on noted(data: Map) { }",
  'on undone() { publish("a", "lost") fail("no") }',
  'on partly() { let r = try { undone() } publish("a", "kept") }',
  'on flood(count: Int, size: Int) { let text = pad_left("", size, "x") for i in range(0, count) { publish("a", text) } }',
  `on ws(message: String) {
    return match message {
      "map" -> map("a", 1)
      "number" -> 7
      "response" -> response(201, "made")
      "nothing" -> ()
      "error" -> fail("not_found", "none")
      _ -> message
    }
  }`,
);

const CONNECTED = 'event: connected\ndata: {"status":"connected"}';

describe("server-sent events", () => {
  test("named streams carry publish and emit, and no names every publish", async () => {
    const { url, post } = await served(APP);
    const [all, some] = [await eventStream(`${url}/everything`), await eventStream(`${url}/some`)];
    expect(Object.fromEntries(all.response.headers)).toMatchObject({
      "content-type": "text/event-stream",
      "cache-control": "no-cache",
    });
    for (const path of ["/say/b%0Aid:%201/x", "/note", "/undone", "/partly", "/say/a/two%0Alines"]) await post(path);
    const last = ['event: a\ndata: "kept"', 'event: a\ndata: "two\\nlines"'];
    for (const event of [CONNECTED, 'event: b id: 1\ndata: "x"', ...last]) expect(await all.next()).toBe(event);
    for (const event of [CONNECTED, 'event: noted\ndata: {"n":1}', ...last]) expect(await some.next()).toBe(event);
  });

  test("a burst does not cost a client that reads its connection", async () => {
    const { url, post } = await served(APP);
    const { next } = await eventStream(`${url}/everything`);
    await post("/flood/1500/1");
    await post("/say/end/x");
    for (let count = 0; count <= 1500; count++) await next();
    expect(await next()).toBe('event: end\ndata: "x"');
  });

  test("a client that never reads is disconnected, and others get everything", async () => {
    const { url, port, post, lines } = await served(APP);
    const stalled = connect(port, "127.0.0.1").on("error", () => {});
    stalled.write("GET /everything HTTP/1.1\r\nHost: localhost\r\n\r\n");
    await once(stalled, "readable");
    const reader = await eventStream(`${url}/everything`);
    await reader.next();
    while (!lines.some((line) => line.startsWith("disconnected the event stream"))) {
      await post("/flood/100/4000");
      for (let count = 0; count < 100; count++) expect(await reader.next()).toHaveLength(4017);
    }
    await new Promise((resolve) => stalled.resume().once("close", resolve));
  });

  test("an idle stream gets comments, and events still arrive between them", async () => {
    const { url, post } = await served(APP, { keepalive: 1 });
    const { next } = await eventStream(`${url}/everything`);
    expect([await next(), await next(), await next()]).toEqual([CONNECTED, ": keepalive", ": keepalive"]);
    await post("/say/a/hi");
    let event = await next();
    while (event === ": keepalive") event = await next();
    expect([event, await next()]).toEqual(['event: a\ndata: "hi"', ": keepalive"]);
  });

  test("HEAD ends at once, and so does a stream when the server closes", async () => {
    const { url, send, close } = await served(APP);
    expect((await send("HEAD", "/everything")).status).toBe(200);
    const { next } = await eventStream(`${url}/everything`);
    await close();
    expect([await next(), await next()]).toEqual([CONNECTED, undefined]);
  });
});

describe("WebSocket", () => {
  test("each text frame is answered in order", async () => {
    const { url } = await served(APP);
    const { socket, next, ask } = await webSocket(url);
    for (const message of ["hello", "error", "nothing", "map", "number", "response"]) socket.send(message);
    for (const answer of ["hello", '{"error":"not_found: none","kind":"not_found"}', '{"a":1}', "7", "made"]) {
      expect(await next()).toBe(answer);
    }
    expect(await ask(Buffer.from("x"))).toContain("binary");
    expect(await ask('{"_variant": "Admin"}')).toContain("reserved");
  });

  test("every client gets each publish that commits, and no emit", async () => {
    const { url, post } = await served(APP);
    const clients = [await webSocket(url), await webSocket(`${url}/any/path`)];
    for (const path of ["/note", "/undone", "/say/a/x"]) await post(path);
    for (const { next } of clients) expect(await next()).toBe('{"event":"a","data":"x"}');
  });

  test.each<[boolean, string, boolean]>([
    [true, "http://localhost:5173", true],
    [true, "https://other.test", false],
    [true, "null", false],
    [false, "http://chat.test", true],
    [false, "http://chat.test:81", false],
  ])("with loopback %s, a handshake from %s: %s", async (loopback, origin, isTaken) => {
    const { url } = await served(APP, { loopback, settings: 'cors = ["*"]' });
    const opened = webSocket(url, { origin, headers: loopback ? {} : { host: "chat.test" } });
    if (isTaken) expect(await (await opened).ask("hi")).toBe("hi");
    else await expect(opened).rejects.toThrow("403");
  });

  test("a handshake needs the token, at any path", async () => {
    const { url } = await served(APP, { token: "secret" });
    for (const path of ["/", "/__soma/health"]) await expect(webSocket(url + path)).rejects.toThrow("401");
    expect(await (await webSocket(url, { headers: { authorization: "Bearer secret" } })).ask("hi")).toBe("hi");
  });

  test("an offer of HTTP/2 is no handshake", async () => {
    const headers = ["Host: localhost", "Connection: Upgrade", "Upgrade: h2c", "Content-Length: 1"];
    expect(await (await served(APP)).raw("POST /say/a", headers, "x")).toMatchObject({ status: 200, text: "null" });
  });

  test("a frame over max_body ends the connection", async () => {
    const { socket } = await webSocket((await served(APP, { settings: "max_body = 10" })).url);
    socket.send("x".repeat(11));
    expect((await once(socket, "close"))[0]).toBe(1009);
  });

  test.each([
    ["events", "/flood/200/4000", /is 1\d\d\d events/],
    ["bytes", "/flood/4/4000000", /is \d\d events/],
  ])("a client that falls too many %s behind is disconnected", async (_, flood, reason) => {
    const { url, post, lines } = await served(APP);
    (await webSocket(url)).socket.pause();
    const dropped = () => lines.find((line) => line.startsWith("disconnected the WebSocket"));
    while (!dropped()) expect((await post(flood)).status).toBe(200);
    expect(dropped()).toMatch(reason);
  });

  test("closing the server says goodbye", async () => {
    const { url, close } = await served(APP);
    const closed = once((await webSocket(url)).socket, "close");
    await close();
    expect((await closed)[0]).toBe(1001);
  });
});
