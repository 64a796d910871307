/** WebSocket clients: each text frame calls `ws`, and every `publish` reaches them all. */
import websocket, { type WebSocket } from "@fastify/websocket";
import type { Handler } from "@soma/lang";
import { completeArguments, HttpResponse, toJson, type Value } from "@soma/runtime/hosting";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { loggedError, Refused } from "../answers/failures";
import { Exchange, exchangeOf } from "../exchange";
import { textOf } from "../requests/body";
import type { Service } from "../service";
import { Backlog } from "./backlog";

const GOING_AWAY = 1001;
const TOO_BIG = 1009;
const FAREWELL_MS = 1000;

export class WebSockets {
  readonly #clients = new Set<WebSocket>();
  readonly #underWay = new Set<Promise<void>>();
  #isClosing = false;

  constructor(
    private readonly service: Service,
    private readonly handler: Handler,
  ) {}

  /** Before any gate, so that the plugin's own hooks end the connection of a handshake that is refused. */
  async install(app: FastifyInstance): Promise<void> {
    const options = { maxPayload: this.service.program.manifest.serve.maxBody };
    if (!app.hasDecorator("websocketServer")) await app.register(websocket, { options, preClose: (done) => done() });
  }

  accept(socket: WebSocket, request: FastifyRequest): void {
    const { runtime, log, program } = this.service;
    const { ip: client } = request;
    const handshake = exchangeOf(request);
    handshake.finish(101);
    const backlog = new Backlog({
      write: (text, taken) => socket.send(text, taken),
      drop(reason) {
        log.warn({ client }, `disconnected the WebSocket of ${client}: ${reason}`);
        socket.terminate();
      },
    });
    const unsubscribe = runtime.subscribe(({ origin, name, json }) => {
      if (origin === "publish") backlog.send(`{"event":${JSON.stringify(name)},"data":${json}}`);
    });
    this.#clients.add(socket);
    socket.once("close", () => {
      unsubscribe();
      this.#clients.delete(socket);
    });
    socket.on("message", (data: Buffer, isBinary) => {
      // An app that registered the WebSocket plugin itself has its own limit.
      if (data.length > program.manifest.serve.maxBody) return socket.close(TOO_BIG);
      const answered = this.#answer(isBinary ? undefined : data.toString(), handshake.path, backlog);
      this.#underWay.add(answered);
      void answered.then(() => this.#underWay.delete(answered));
    });
  }

  /** Frames that have been taken are answered first. */
  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.all(this.#underWay);
    for (const socket of this.#clients) {
      socket.close(GOING_AWAY);
      setTimeout(() => socket.terminate(), FAREWELL_MS).unref();
    }
  }

  /** A frame is reported as a request is, with the method `WS`. */
  async #answer(text: string | undefined, path: string, backlog: Backlog): Promise<void> {
    const { service, handler } = this;
    const exchange = new Exchange(service, "WS", path);
    exchange.handler = handler.name;
    try {
      if (this.#isClosing) throw new Refused(503, "shutting_down", "the server is shutting down");
      if (text === undefined) throw new Refused(400, "type", "only text frames are taken, and this one is binary");
      exchange.arguments = completeArguments(handler, [textOf({ text, looks: "json" })]);
      const job = { body: handler.body, arguments: exchange.arguments, present: frameFor };
      const reply = await service.enqueue(Buffer.byteLength(text), () => service.runtime.invoke(job));
      if (reply !== undefined) backlog.send(reply);
      exchange.finish(200, reply);
    } catch (error) {
      const { status, body } = service.failures.answerFor(error);
      backlog.send(body);
      exchange.error = loggedError(error);
      exchange.finish(status, body);
    }
  }
}

function frameFor(result: Value): string | undefined {
  const value = result instanceof HttpResponse ? (result.get("_body") ?? null) : result;
  if (value === null) return undefined;
  return typeof value === "string" ? value : toJson(value);
}
