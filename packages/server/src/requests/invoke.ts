/** Runs a request's call, and at most once if it carries an `Idempotency-Key`. */
import { createHash } from "node:crypto";
import type { FastifyRequest } from "fastify";
import { type Answer, answerFor } from "../answers/answer";
import { Refused } from "../answers/failures";
import type { Call, Service } from "../service";

const LONGEST_KEY = 255;

/** The answer is made before the commit, so that a value which cannot be sent stores nothing. */
export function invokeFor(request: FastifyRequest, call: Call, service: Service): Promise<Answer> {
  const key = request.headers["idempotency-key"];
  if (typeof key === "string") return invokeOnce(key, request, call, service);
  return service.runtime.invoke({ body: call.handler.body, arguments: call.arguments, present: answerFor });
}

async function invokeOnce(key: string, request: FastifyRequest, call: Call, service: Service): Promise<Answer> {
  if (key === "" || key.length > LONGEST_KEY) {
    throw new Refused(400, "bad_request", `an Idempotency-Key must have 1 to ${LONGEST_KEY} characters`);
  }
  // Stored replies outlive releases, so a field of `Answer` may be added but never renamed.
  const stored = await service.runtime.invokeOnce({
    body: call.handler.body,
    arguments: call.arguments,
    key,
    fingerprint: fingerprintOf(request, call),
    present: (value) => JSON.stringify(answerFor(value)),
    presentFailure: (error) => JSON.stringify(service.failures.answerFor(error)),
  });
  return JSON.parse(stored);
}

/** A handler that reads headers may tell its users apart by them, and one user must not get another's reply. */
function fingerprintOf({ method, originalUrl, body, headers }: FastifyRequest, { handler }: Call): string {
  const readsHeaders =
    handler.name === "request" && handler.syntax.parameters.some(({ name }) => name.text === "headers");
  const sender = readsHeaders ? [headers.authorization, headers.cookie] : [];
  const hash = createHash("sha256").update(JSON.stringify([method, originalUrl, ...sender]));
  return hash.update(body instanceof Buffer ? body : "").digest("base64url");
}
