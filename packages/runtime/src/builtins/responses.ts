/** Builtins that shape a server's answer. Their results read as Maps, and their class is a mark that no data can imitate. */
import { display } from "../values/display";
import { SomaMap } from "../values/map";
import type { List, Value } from "../values/value";
import { asInt, asPairs, asString } from "./arguments";
import { failureMessage } from "./conversions";
import type { Implementations } from "./implementation";

/** Holds `_status`, `_body`, perhaps `_content_type`, and a key for each header. */
export class HttpResponse extends SomaMap {
  /** So that a program can add a header with `with`. */
  override copy(): HttpResponse {
    const { layout, cells } = super.copy();
    return new HttpResponse(layout, cells);
  }
}

/** Holds `_sse`, and the names of its streams in `_streams`. A changed copy is an ordinary Map. */
export class EventStream extends SomaMap {}

export const RESPONSE_BUILTINS: Implementations = {
  response: (status: Value, body: Value, ...headers: Value[]) => respond("response", status, body, headers),
  html: (first: Value, body?: Value, ...headers: Value[]) =>
    body === undefined ? page(200, first, []) : page(first, body, headers),
  redirect: (url) => respond("redirect", 302, "", ["Location", asString("redirect", url)]),
  refusal,
  sse(...streams: Value[]): EventStream {
    const answer = new EventStream();
    answer.set("_sse", true);
    answer.set("_streams", streams.map(display));
    return answer;
  },
};

function respond(builtin: string, status: Value, body: Value, headers: List): HttpResponse {
  const answer = new HttpResponse();
  answer.set("_status", asInt(builtin, status));
  answer.set("_body", body);
  // A header's name may come from a client, and must not replace the status or the body.
  for (const [name, value] of asPairs(builtin, headers)) if (!name.startsWith("_")) answer.set(name, value);
  return answer;
}

function page(status: Value, body: Value, headers: List): HttpResponse {
  const answer = respond("html", status, display(body), headers);
  answer.set("_content_type", "text/html; charset=utf-8");
  return answer;
}

function refusal(cause: Value, detail?: Value): HttpResponse {
  const kind = display(cause);
  const body = SomaMap.from(Object.entries({ error: failureMessage(kind, detail), kind }));
  return respond("refusal", statusOfKind(kind), body, []);
}

const STATUSES: ReadonlyMap<string, number> = new Map([
  ["unauthenticated", 401],
  ["unauthorized", 401],
  ["approval_required", 403],
  ["forbidden", 403],
  ["guard_failed", 403],
  ["not_found", 404],
  ["conflict", 409],
  ["invalid_transition", 409],
  ["ensure", 422],
  ["invariant", 422],
  ["rate_limited", 429],
  ["too_many_requests", 429],
]);

/** The status that answers an error which the program itself raised. */
export function statusOfKind(kind: string): number {
  return STATUSES.get(kind) ?? 400;
}
