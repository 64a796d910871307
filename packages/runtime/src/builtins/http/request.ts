/** The arguments of an `http_*` builtin, checked and made into a request. */
import { raise } from "../../errors";
import { display, preview } from "../../values/display";
import { toJson } from "../../values/json";
import { SomaMap } from "../../values/map";
import { isNumber, type Value } from "../../values/value";
import { type Argument, asOptions, asPositiveOption, asString, refuse } from "../arguments";

export interface HttpRequest {
  readonly method: string;
  readonly url: string;
  readonly headers: Headers;
  readonly body: string | undefined;
  /** In milliseconds, for the whole exchange. */
  readonly timeout: number;
  readonly maxBytes: number;
}

/** The longest that a Node timer can wait. */
const MAX_TIMEOUT = 2 ** 31 - 1;

export function requestOf(method: string, url: Argument, body: Argument, settings: Argument): HttpRequest {
  const builtin = `http_${method.toLowerCase()}`;
  const options = asOptions(builtin, settings, ["timeout", "max_bytes", "headers"]);
  const headers = headersOf(builtin, options.get("headers"));
  if (body !== undefined && !headers.has("content-type")) headers.set("content-type", contentType(body));
  return {
    method,
    url: asString(builtin, url),
    headers,
    body: body === undefined || typeof body === "string" ? body : toJson(body),
    timeout: Math.min(asPositiveOption(builtin, options, "timeout") ?? 30_000, MAX_TIMEOUT),
    maxBytes: asPositiveOption(builtin, options, "max_bytes") ?? 64 * 1024 * 1024,
  };
}

function headersOf(builtin: string, given: Argument = new SomaMap()): Headers {
  if (!(given instanceof SomaMap)) refuse(builtin, "the option headers to be a Map", given);
  const headers = new Headers();
  for (const [name, value] of given.entries()) {
    const isScalar = typeof value === "string" || typeof value === "boolean" || isNumber(value);
    if (!isScalar) refuse(builtin, `the header '${preview(name)}' to be a String, number or Bool`, value);
    try {
      headers.set(name, display(value));
    } catch {
      // The value is left out of the message, since it is often a secret.
      raise("type", `${builtin}() cannot send the header '${preview(name)}': it has a character that HTTP forbids`);
    }
  }
  return headers;
}

function contentType(body: Value): string {
  try {
    if (typeof body === "string") JSON.parse(body);
    return "application/json";
  } catch {
    return "text/plain; charset=utf-8";
  }
}
