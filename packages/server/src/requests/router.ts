/** Chooses a request's handler: `request` for the paths that it claims, then a direct endpoint, then `request` again. */
import type { Handler } from "@soma/lang";
import { claimsPath, mayChangeState } from "@soma/lang/internal";
import { decodePath, type List } from "@soma/runtime/hosting";
import type { FastifyRequest } from "fastify";
import { notFound, Refused } from "../answers/failures";
import type { Exchange } from "../exchange";
import { READING_METHODS } from "../gates/loopback";
import type { Call, Service } from "../service";
import { bodyOf } from "./body";
import { DirectArguments } from "./direct-arguments";
import { requestArguments } from "./request-arguments";
import { queryOf, segmentsOf } from "./target";

export class Router {
  readonly #changing: ReadonlySet<Handler>;

  constructor(private readonly service: Service) {
    const { surface, program } = service;
    this.#changing = new Set([...surface.endpoints.values()].filter((handler) => mayChangeState(handler, program)));
  }

  callFor(request: FastifyRequest, exchange: Exchange): Call {
    const { surface, json } = this.service;
    const path = decodePath(exchange.path);
    const [name = "", ...segments] = segmentsOf(exchange.path);
    const isClaimed = surface.claims.some((claim) => claimsPath(claim, path));
    const endpoint = isClaimed ? undefined : surface.endpoints.get(name);
    const handler = endpoint ?? surface.request;
    if (!handler || name === "__soma") throw notFound(path);
    exchange.handler = handler.name;
    exchange.arguments = endpoint
      ? this.#directArguments(endpoint, request, segments)
      : requestArguments(handler, request, path, json);
    return { handler, arguments: exchange.arguments };
  }

  #directArguments(endpoint: Handler, request: FastifyRequest, segments: readonly string[]): List {
    if (READING_METHODS.has(request.method) && this.#changing.has(endpoint)) {
      const message = `${endpoint.name} may change state, so use POST`;
      throw new Refused(405, "method_not_allowed", message, [["Allow", "POST"]]);
    }
    return new DirectArguments(endpoint, this.service.json)
      .addSegments(segments)
      .addQuery(queryOf(request.originalUrl))
      .addBody(bodyOf(request))
      .complete();
  }
}
