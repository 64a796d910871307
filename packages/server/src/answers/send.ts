/** Puts answers and errors on the wire. */
import type { IncomingMessage } from "node:http";
import type { FastifyInstance, FastifyReply } from "fastify";
import { exchangeOf, isTracked } from "../exchange";
import type { Service } from "../service";
import type { Answer } from "./answer";
import { loggedError, Refused } from "./failures";

const LINGER_MS = 5000;

export function send(reply: FastifyReply, { status, headers, body }: Answer): void {
  for (const [name, value] of headers) reply.header(name, value);
  // A client waits for more after a 1xx, and only the end of the connection tells it that none will come.
  if (status < 200) reply.header("Connection", "close");
  reply.code(status).send(body === "" ? undefined : body);
}

export function answerErrors(app: FastifyInstance, { failures, program }: Service): void {
  app.setErrorHandler((thrown, request, reply) => {
    // An error of a hook of the app around the plugin is that app's to answer.
    if (!isTracked(request)) throw thrown;
    const error = fromFastify(thrown, program.manifest.serve.maxBody);
    exchangeOf(request).error = loggedError(error);
    lingerIfSending(request.raw);
    send(reply, failures.answerFor(error));
  });
}

/**
 * Closing a connection on which a body is still arriving resets it, and the client never sees why it was refused.
 * So when Node would close it, only the sending half is closed, and what arrives is discarded for a while.
 */
function lingerIfSending({ complete, headers, socket }: IncomingMessage): void {
  if (complete || !(headers["content-length"] ?? headers["transfer-encoding"])) return;
  socket.destroySoon = (): void => {
    const timer = setTimeout(() => socket.destroy(), LINGER_MS);
    socket.end().once("close", () => clearTimeout(timer));
  };
}

export function tooLarge(maxBody: number): Refused {
  const message = `the body is over the limit of ${maxBody} bytes (max_body in soma.toml)`;
  return new Refused(413, "too_large", message, [["Connection", "close"]]);
}

/** Fastify's errors carry a status, which says whether the client is at fault. */
function fromFastify(error: unknown, maxBody: number): unknown {
  if (!(error instanceof Error && "statusCode" in error && typeof error.statusCode === "number")) return error;
  if (error.statusCode === 413) return tooLarge(maxBody);
  return error.statusCode < 500 ? new Refused(error.statusCode, "bad_request", error.message) : error;
}
