/** Server-sent events: the answers that `sse(…)` keeps open. */
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import type { ProgramEvent } from "@soma/runtime/hosting";
import type { FastifyReply } from "fastify";
import { exchangeOf } from "../exchange";
import type { Service } from "../service";
import { Backlog, type Channel } from "./backlog";

const KEEPALIVE_MS = 15_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache",
  // Tells nginx not to hold events back.
  "x-accel-buffering": "no",
};

export class EventStreams {
  /** Each open answer, with what stops anything more being written to it. */
  readonly #open = new Map<ServerResponse, () => void>();
  #isClosed = false;

  constructor(private readonly service: Service) {}

  /** With no streams named, the client gets every `publish`. */
  open(reply: FastifyReply, streams: readonly string[]): void {
    const { raw: response, request } = reply.hijack();
    response.writeHead(200, { ...(reply.getHeaders() as OutgoingHttpHeaders), ...HEADERS });
    exchangeOf(request).finish(200);
    // The client may have left while the handler ran, and then no `close` is still to come.
    if (request.method === "HEAD" || this.#isClosed || response.destroyed) {
      response.end();
      return;
    }
    const backlog = this.#backlogOf(response, request.ip);
    backlog.send(frameOf({ name: "connected", json: '{"status":"connected"}' }));
    const keepalive = setInterval(
      () => backlog.send(": keepalive\n\n"),
      this.service.options.keepalive ?? KEEPALIVE_MS,
    );
    const unsubscribe = this.service.runtime.subscribe((event) => {
      if (streams.length === 0 ? event.origin !== "publish" : !streams.includes(event.name)) return;
      backlog.send(frameOf(event));
      keepalive.refresh();
    });
    const stop = (): void => {
      clearInterval(keepalive);
      unsubscribe();
      this.#open.delete(response);
    };
    this.#open.set(response, stop);
    response.once("close", stop);
  }

  close(): void {
    this.#isClosed = true;
    for (const [response, stop] of this.#open) {
      stop();
      // One that has stopped reading would never take the end.
      if (response.writableNeedDrain) response.destroy();
      else response.end();
    }
  }

  #backlogOf(response: ServerResponse, client: string): Backlog {
    return new Backlog({
      write: batchedWriter(response),
      drop: (reason) => {
        if (response.destroyed) return;
        this.service.log.warn({ client }, `disconnected the event stream of ${client}: ${reason}`);
        response.destroy();
      },
    });
  }
}

/** The events of one commit leave as one chunk. As many small ones they would take several turns of the event loop. */
function batchedWriter(response: ServerResponse): Channel["write"] {
  let batch: { text: string; taken: () => void }[] = [];
  const flush = (): void => {
    const events = batch;
    batch = [];
    if (response.writableEnded) return;
    response.write(Buffer.concat(events.map(({ text }) => Buffer.from(text))), () => {
      for (const { taken } of events) taken();
    });
  };
  return (text, taken) => {
    if (batch.push({ text, taken }) === 1) queueMicrotask(flush);
  };
}

/** A line break in a name would let it forge fields. */
function frameOf({ name, json }: Omit<ProgramEvent, "origin">): string {
  return `event: ${name.replace(/[\r\n]/g, " ")}\ndata: ${json}\n\n`;
}
