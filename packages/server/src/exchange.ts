/** What is noted about a request while it is served, and reported when its answer is sent. */
import { type List, toJson } from "@soma/runtime/hosting";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { LoggedError } from "./log";
import { pathOf } from "./requests/target";
import type { Service } from "./service";

export interface FinishedRequest {
  readonly method: string;
  /** As it was sent, without the query or the plugin's prefix. */
  readonly path: string;
  /** The handler that it was given to, if any. Clients cannot add to the values that this takes. */
  readonly handler: string | undefined;
  readonly status: number;
  readonly milliseconds: number;
  /** Whole, unlike what the client was told. */
  readonly error: LoggedError | undefined;
  /** As JSON. These two are given only in verbose mode. */
  readonly arguments: string | undefined;
  readonly body: string | undefined;
}

export class Exchange {
  readonly #startedAt = performance.now();
  handler: string | undefined;
  arguments: List | undefined;
  error: LoggedError | undefined;

  constructor(
    private readonly service: Service,
    private readonly method: string,
    readonly path: string,
  ) {}

  finish(status: number, body?: unknown): void {
    const { service, method, path, handler, error } = this;
    const { verbose } = service.options;
    service.report({
      method,
      path,
      handler,
      status,
      milliseconds: Math.round(1000 * (performance.now() - this.#startedAt)) / 1000,
      error,
      arguments: verbose && this.arguments ? toJson(this.arguments) : undefined,
      body: verbose && handler !== undefined && typeof body === "string" ? body : undefined,
    });
  }
}

const EXCHANGE = Symbol("soma.exchange");

/** A hook of the app around the plugin may answer or fail before the plugin has seen the request. */
type Tracked = FastifyRequest & { [EXCHANGE]?: Exchange | null };

export function trackExchanges(app: FastifyInstance, service: Service): void {
  const prefixDepth = app.prefix.split("/").filter(Boolean).length;
  app.decorateRequest(EXCHANGE, null);
  app.addHook("onRequest", (request: Tracked, _, done) => {
    request[EXCHANGE] = new Exchange(service, request.method, pathOf(request.originalUrl, prefixDepth));
    done();
  });
  // Not `onResponse`, which never runs for a client that left while its write was being committed.
  app.addHook("onSend", (request: Tracked, reply, payload, done) => {
    request[EXCHANGE]?.finish(reply.statusCode, payload);
    done();
  });
}

export function isTracked(request: Tracked): boolean {
  return request[EXCHANGE] instanceof Exchange;
}

export function exchangeOf(request: Tracked): Exchange {
  return request[EXCHANGE] as Exchange;
}
