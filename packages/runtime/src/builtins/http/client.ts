/** The HTTP client. It follows redirects itself, to count them and to keep a body from being sent twice. */
import { assertUrlAllowed } from "../../agents/capabilities";
import { SomaError } from "../../errors";
import { fromJson } from "../../values/json";
import { MAX_TEXT_LENGTH } from "../../values/limits";
import type { Suspending, Value } from "../../values/value";
import type { BuiltinContext, SuspendingImplementations } from "../implementation";
import { readBody } from "./body";
import { httpFailure, SelfCall } from "./failures";
import { type HttpRequest, requestOf } from "./request";

const MAX_REDIRECTS = 5;

export function httpBuiltins(context: BuiltinContext): SuspendingImplementations {
  function* call(request: HttpRequest): Suspending {
    assertUrlAllowed(context.confinement, request.url);
    return (yield send(request, context)) as Value;
  }
  return {
    http_get: (url, options) => call(requestOf("GET", url, undefined, options)),
    http_delete: (url, options) => call(requestOf("DELETE", url, undefined, options)),
    http_post: (url, body, options) => call(requestOf("POST", url, body, options)),
    http_put: (url, body, options) => call(requestOf("PUT", url, body, options)),
    http_patch: (url, body, options) => call(requestOf("PATCH", url, body, options)),
  };
}

/** Rejects only when the invocation's deadline passes. */
async function send(request: HttpRequest, context: BuiltinContext): Promise<Value> {
  const deadline = context.signal;
  deadline.throwIfAborted();
  const exchange = new AbortController();
  const abort = (): void => exchange.abort();
  const timer = setTimeout(abort, request.timeout);
  deadline.addEventListener("abort", abort);
  try {
    const response = await fetchFollowing(request, context, exchange.signal);
    return await resultOf(response, request.maxBytes, context);
  } catch (error) {
    deadline.throwIfAborted();
    if (exchange.signal.aborted) return httpFailure("timeout", `no full answer within ${request.timeout} ms`);
    return transportFailure(error);
  } finally {
    clearTimeout(timer);
    deadline.removeEventListener("abort", abort);
    // Frees the connection of any body that was left unread.
    abort();
  }
}

/** A redirect could lead anywhere, so a confined tool follows none. */
async function fetchFollowing(
  first: HttpRequest,
  { host, confinement }: BuiltinContext,
  signal: AbortSignal,
): Promise<Response> {
  let request = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { url, method, headers, body } = request;
    if (!/^https?:\/\//i.test(url)) throw new Error("the URL must start with http:// or https://");
    const response = await host.fetch(url, { method, headers, body, signal, redirect: "manual" });
    const next = confinement.length === 0 && redirected(request, response);
    if (!next) return response;
    await response.body?.cancel();
    request = next;
  }
  throw new Error(`more than ${MAX_REDIRECTS} redirects`);
}

const CREDENTIALS = ["authorization", "cookie", "proxy-authorization"];

/** A redirect is always followed with a GET, so 307 and 308, which ask for the same method, apply only to one. */
function redirected(request: HttpRequest, response: Response): HttpRequest | undefined {
  const location = response.headers.get("location");
  const followed = request.method === "GET" ? [301, 302, 303, 307, 308] : [301, 302, 303];
  if (location === null || !followed.includes(response.status)) return undefined;
  const target = new URL(location, request.url);
  const headers = new Headers(request.headers);
  headers.delete("content-type");
  if (target.origin !== new URL(request.url).origin) for (const name of CREDENTIALS) headers.delete(name);
  return { ...request, url: target.href, method: "GET", headers, body: undefined };
}

async function resultOf(response: Response, maxBytes: number, context: BuiltinContext): Promise<Value> {
  const limit = Math.min(maxBytes, MAX_TEXT_LENGTH);
  const bytes = await readBody(response, limit);
  if (!bytes) return httpFailure("too_large", `the answer is longer than ${limit} bytes`);
  const body = bodyValue(new TextDecoder().decode(bytes), context);
  return response.ok
    ? body
    : httpFailure("http_status", `the server answered ${response.status}`, response.status, body);
}

function bodyValue(text: string, context: BuiltinContext): Value {
  try {
    return /^\s*[[{]/.test(text) ? fromJson(text, context, { refuseReserved: true }) : text;
  } catch (error) {
    if (error instanceof SomaError) return text;
    throw error;
  }
}

/** `fetch` puts the system's error in `cause`. It refuses some well-known ports itself, as a "bad port". */
function transportFailure(error: unknown): Value {
  if (error instanceof SelfCall) return httpFailure("self_call", error.message);
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const { code, message } = cause as NodeJS.ErrnoException;
  const kind = code === "ECONNREFUSED" || message === "bad port" ? "refused" : "network";
  return httpFailure(kind, message || String(code));
}
