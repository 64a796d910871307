/** The arguments of `request`: the method, the path, the body, and then the query and the headers. */
import type { Handler } from "@soma/lang";
import { type JsonContext, type List, SomaMap } from "@soma/runtime/hosting";
import type { FastifyRequest } from "fastify";
import { bodyOf, textOf } from "./body";
import { queryOf } from "./target";
import { wholeBodyAs } from "./whole-body";

export function requestArguments(handler: Handler, request: FastifyRequest, path: string, context: JsonContext): List {
  const [, , bodyParameter, ...maps] = handler.syntax.parameters;
  const body = bodyOf(request);
  const values = [
    request.method,
    path,
    bodyParameter ? wholeBodyAs(bodyParameter.type, body, context) : textOf(body),
    ...maps.map(({ name }) =>
      name.text === "headers" ? headersOf(request) : SomaMap.from(queryOf(request.originalUrl)),
    ),
  ];
  return values.slice(0, handler.syntax.parameters.length);
}

/** From the raw lines, since Node drops the repeats of some headers and reads all of them as Latin-1. */
function headersOf({ raw: { rawHeaders } }: FastifyRequest): SomaMap {
  const headers = new SomaMap();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = (rawHeaders[index] as string).toLowerCase();
    const value = Buffer.from(rawHeaders[index + 1] as string, "latin1").toString();
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return headers;
}
