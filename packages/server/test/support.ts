/** Serves small programs on real loopback sockets. */
import { once } from "node:events";
import { connect } from "node:net";
import { check, memoryFiles, renderDiagnostic } from "@soma/lang";
import { expect, onTestFinished } from "vitest";
import WebSocket from "ws";
import { type ServeOptions, serve } from "../src";

export function programOf(source: string, settings = "", directory = ".") {
  const files = { [`${directory}/app.cell`]: source, [`${directory}/soma.toml`]: `[serve]\n${settings}` };
  const { program, diagnostics } = check(`${directory}/app.cell`, memoryFiles(files));
  expect(program.valid, diagnostics.map((each) => renderDiagnostic(each)).join("\n")).toBe(true);
  return program;
}

export const cell = (...sections: string[]) => `cell App {\n${sections.join("\n")}\n}\n`;

export const COUNTER = [
  "memory { counts: Map<String, Int> [persistent] }",
  'on bump() { counts.set("n", count() + 1) return count() }',
  'on count() { return counts.get("n") ?? 0 }',
].join("\n");

type Options = ServeOptions & { settings?: string; directory?: string };

export async function served(source: string, { settings, directory, ...options }: Options = {}) {
  const lines: string[] = [];
  const record = (_: object, message: string) => void lines.push(message);
  const log = { info: record, warn: record, error: record };
  const server = await serve(programOf(source, settings, directory), { port: 0, log, ...options });
  onTestFinished(() => server.close());

  async function send(method: string, path: string, body?: string | Uint8Array, headers: Record<string, string> = {}) {
    const response = await fetch(server.url + path, { method, body, headers, redirect: "manual" });
    const text = await response.text();
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      text,
      get json() {
        return JSON.parse(text);
      },
    };
  }
  return {
    ...server,
    lines,
    send,
    get: (path: string, headers?: Record<string, string>) => send("GET", path, undefined, headers),
    post: (path: string, body?: string | Uint8Array, headers?: Record<string, string>) =>
      send("POST", path, body, headers),
    /** Sends a request that `fetch` would refuse or repair. */
    raw: (line: string, headers = ["Host: localhost"], body = "") =>
      exchange(server.port, [`${line} HTTP/1.1`, ...headers, "Connection: close", "", body].join("\r\n")),
  };
}

/** Writes the text, and reads until the server ends the connection. */
export async function exchange(port: number, text: string) {
  const socket = connect(port, "127.0.0.1").setEncoding("utf8");
  socket.write(text);
  const whole = (await socket.toArray()).join("");
  return { status: Number(whole.slice(9, 12)), whole, text: whole.slice(whole.indexOf("\r\n\r\n") + 4) };
}

/** `next` gives the stream's next event as it was written. */
export async function eventStream(url: string) {
  const response = await fetch(url);
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  let buffered = "";
  async function next(): Promise<string | undefined> {
    while (!buffered.includes("\n\n")) {
      const { value } = await reader.read();
      if (value === undefined) return undefined;
      buffered += value;
    }
    const event = buffered.slice(0, buffered.indexOf("\n\n"));
    buffered = buffered.slice(event.length + 2);
    return event;
  }
  return { response, next };
}

/** Rejects if the handshake is refused. `next` gives the next frame. */
export async function webSocket(url: string, options: WebSocket.ClientOptions = {}) {
  const socket = new WebSocket(url.replace("http", "ws"), options);
  const frames: string[] = [];
  socket.on("message", (data) => frames.push(String(data)));
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  async function next() {
    while (frames.length === 0) await once(socket, "message");
    return frames.shift();
  }
  const ask = (message: string | Buffer) => {
    socket.send(message);
    return next();
  };
  return { socket, next, ask };
}

/** A host whose `sleep` lasts until the test ends it, so that a handler holds the lock for as long as is wanted. */
export function heldSleep() {
  let wake = () => {};
  let notice = () => {};
  const asleep = new Promise<void>((resolve) => {
    notice = resolve;
  });
  const awake = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const sleep = () => {
    notice();
    return awake;
  };
  return { host: { sleep }, asleep, wake };
}
