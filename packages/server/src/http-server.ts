/** A Fastify app made for one service: TLS, time limits, and answers to what is not even a request. */
import { readFileSync } from "node:fs";
import { IncomingMessage, METHODS, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { createSecureContext } from "node:tls";
import type { Program } from "@soma/lang";
import Fastify, { type ConnectionError, type FastifyInstance, type FastifyServerOptions } from "fastify";
import { Refused, refusalAnswer } from "./answers/failures";
import { send } from "./answers/send";
import { isHandshake } from "./gates/loopback";
import { StartError } from "./lifecycle";
import type { Log } from "./log";

/** What the system takes at once from any connection. */
const SOCKET_BUFFER = 16 * 1024;

export function createApp(program: Program, log: Log, receiveTimeout: number): FastifyInstance {
  const { trustProxy, maxBody } = program.manifest.serve;
  const connections = {
    requestTimeout: receiveTimeout,
    headersTimeout: receiveTimeout,
    connectionsCheckingInterval: Math.ceil(receiveTimeout / 10),
    // Finds the clients that vanished without a word, which a quiet WebSocket never would.
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    IncomingMessage: UpgradableRequest,
  };
  const tls = tlsOf(program);
  const options = {
    requestTimeout: receiveTimeout,
    bodyLimit: maxBody,
    // Only the nearest proxy is believed: a client can write anything into the rest of X-Forwarded-For.
    trustProxy: trustProxy && ((_, hop) => hop === 0),
    // The router refuses a malformed escape, which the program is to get as it was written.
    rewriteUrl: ({ url = "/" }) => (url.includes("%") && !url.startsWith("/__soma/") ? routable(url) : url),
    clientErrorHandler: (error, socket) => refuseConnection(error, socket, log),
    frameworkErrors: (error, _, reply) => send(reply, refusalAnswer(new Refused(400, "bad_request", error.message))),
    return503OnClosing: false,
  } satisfies FastifyServerOptions;
  const app = tls
    ? (Fastify({ ...options, https: { ...connections, ...tls, handshakeTimeout: receiveTimeout } }) as FastifyInstance)
    : Fastify({ ...options, http: connections });
  for (const method of METHODS) {
    if (method !== "CONNECT" && !app.supportedMethods.includes(method)) app.addHttpMethod(method, { hasBody: true });
  }
  // Node would invite any body. One that is over the limit gets its 413 without being sent.
  app.server.on("checkContinue", (request, response) => {
    if (!(Number(request.headers["content-length"]) > maxBody)) response.writeContinue();
    app.server.emit("request", request, response);
  });
  // A client that stops reading would keep a large answer in memory for good. Node's timer notices any progress.
  app.addHook("onSend", (_, reply, payload, done) => {
    const isLarge = typeof payload === "string" ? payload.length > SOCKET_BUFFER : Boolean(payload);
    if (isLarge) reply.raw.setTimeout(receiveTimeout, () => reply.raw.destroy());
    done();
  });
  return app;
}

/** Node hands every offer of an upgrade to WebSocket, also the offer of HTTP/2 that some clients always make. */
class UpgradableRequest extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === "CONNECT" || isHandshake(this));
  }

  set upgrade(isOffered: boolean) {
    this.offersUpgrade = isOffered;
  }
}

function routable(url: string): string {
  try {
    decodeURIComponent(url);
    return url;
  } catch {
    return url.replaceAll("%", "%25");
  }
}

function tlsOf({ manifest, directory }: Program): { cert: Buffer; key: Buffer } | undefined {
  const { tlsCert, tlsKey } = manifest.serve;
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined)
    throw new StartError("TLS needs both tls_cert and tls_key in soma.toml.");
  try {
    const pair = { cert: readFileSync(resolve(directory, tlsCert)), key: readFileSync(resolve(directory, tlsKey)) };
    createSecureContext(pair);
    return pair;
  } catch (cause) {
    const advice = "They must be PEM files of a certificate and its key.";
    throw new StartError(`cannot use tls_cert and tls_key: ${(cause as Error).message}. ${advice}`, { cause });
  }
}

/** Node's parser refuses ambiguous framing, such as two lengths, and its timer a client that is too slow. */
function refuseConnection(error: ConnectionError, socket: Socket, log: Log): void {
  if (socket.writable && /^(HPE_|ERR_HTTP_)/.test(error.code)) {
    const refusal = refusalOf(error);
    const { status, headers, body } = refusalAnswer(refusal);
    const fields = [...headers, ["Content-Length", Buffer.byteLength(body)], ["Connection", "close"]];
    const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map((field) => field.join(": "))];
    socket.write(`${head.join("\r\n")}\r\n\r\n${body}`);
    log.info({ status, client: socket.remoteAddress }, `connection → ${status} ${refusal.message}`);
  }
  socket.destroy();
}

function refusalOf({ code, message }: ConnectionError): Refused {
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") return new Refused(408, "timeout", "the request did not arrive in time");
  if (code === "HPE_HEADER_OVERFLOW")
    return new Refused(431, "too_large", "the request's URL and headers are too large");
  return new Refused(400, "bad_request", `the request is not valid HTTP (${message})`);
}
