/**
 * Keeps web pages away from a server that only this machine can reach. A page can make its browser send
 * a request there, directly (which `Origin` shows) or through a name of its own that resolves there (`Host`).
 */
import type { IncomingHttpHeaders } from "node:http";
import { isIPv4 } from "node:net";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { Refused } from "../answers/failures";
import type { Service } from "../service";

/** Any page can make a browser send these, OPTIONS as a preflight. */
export const READING_METHODS: ReadonlySet<string> = new Set(["GET", "HEAD", "OPTIONS"]);
const HOST_AND_PORT = /^(\[[^\]]*\]|[^:]*)(?::\d*)?$/;

/** Takes an address as Node gives it, or a name as a URL has it. */
export function isLoopback(name: string): boolean {
  if (name === "localhost" || name === "::1" || name === "[::1]") return true;
  const address = name.startsWith("::ffff:") ? name.slice("::ffff:".length) : name;
  return address.startsWith("127.") && isIPv4(address);
}

/** The plugin is registered before its server is bound, so the answer comes later. An unbound server is private. */
export function loopbackTest(app: FastifyInstance, { options }: Service): () => boolean {
  let known = options.loopback;
  return () => {
    if (known !== undefined) return known;
    const address = app.server.address();
    if (address !== null) known = typeof address !== "string" && isLoopback(address.address);
    return known ?? true;
  };
}

export function foreignRequest(request: FastifyRequest, allowedOrigins: readonly string[]): Refused | undefined {
  const { host = "", origin } = request.headers;
  const name = HOST_AND_PORT.exec(host)?.[1]?.toLowerCase() ?? "";
  if (!isLoopback(name) || countOf("host", request) > 1) {
    return new Refused(403, "forbidden", "this server is bound to loopback, so Host must be localhost or 127.0.0.1");
  }
  if (origin === undefined || READING_METHODS.has(request.method)) return undefined;
  const isAllowed = isLocalOrigin(origin) || allowedOrigins.includes(origin) || allowedOrigins.includes("*");
  if (isAllowed && countOf("origin", request) <= 1) return undefined;
  return new Refused(403, "forbidden", "this origin may not send requests here; list it under cors in soma.toml");
}

export function isHandshake({ headers }: { readonly headers: IncomingHttpHeaders }): boolean {
  return headers.upgrade?.toLowerCase() === "websocket";
}

/** Browsers let any page open a WebSocket, and CORS does not apply. */
export function foreignHandshake({ headers, host, protocol }: FastifyRequest, loopback: boolean): Refused | undefined {
  const { origin } = headers;
  if (origin === undefined || isLocalOrigin(origin)) return undefined;
  if (!loopback && origin.toLowerCase() === `${protocol}://${host}`.toLowerCase()) return undefined;
  return new Refused(403, "forbidden", "a page of this origin may not open a WebSocket here");
}

function isLocalOrigin(origin: string): boolean {
  return /^https?:/.test(origin) && URL.canParse(origin) && isLoopback(new URL(origin).hostname);
}

function countOf(header: string, { raw: { rawHeaders } }: FastifyRequest): number {
  let count = 0;
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index] as string;
    if (name.length === header.length && name.toLowerCase() === header) count++;
  }
  return count;
}
