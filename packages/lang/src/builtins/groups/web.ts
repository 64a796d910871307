/** Builtins that make HTTP requests, and those that shape what a server answers and pushes. */
import type { Group, Traits } from "../row";

const REQUEST: Traits = { effects: ["outside", "waits"] };

// biome-ignore format: one row a line
export const HTTP_CLIENT: Group = { title: "HTTP client", rows: [
  ["http_get(url, options?)", "The body of a 2xx answer, parsed if it is a JSON object or array; otherwise `{error, kind, status, body}`. Options: `timeout` (30,000 ms), `max_bytes` (64 MiB) and `headers`.", REQUEST],
  ["http_delete(url, options?)", "As `http_get`, with the method DELETE.", REQUEST],
  ["http_post(url, body, options?)", "As `http_get`, with the method POST and a body: a String as it is, anything else as JSON.", REQUEST],
  ["http_put(url, body, options?)", "As `http_post`, with the method PUT.", REQUEST],
  ["http_patch(url, body, options?)", "As `http_post`, with the method PATCH.", REQUEST],
] };

// biome-ignore format: one row a line
export const RESPONSES: Group = { title: "Responses and push", rows: [
  ["response(status, body, headers…)", "An HTTP answer with that status, and headers given as alternating names and values. It reads as a Map with `_status`, `_body` and the headers."],
  ["html(body)", "An answer that is an HTML page. The body is not escaped."],
  ["html(status, body, headers…)", "The same with a status and headers, as in `response`."],
  ["redirect(url)", "An answer with status 302 that sends the client to `url`."],
  ["refusal(kind, detail?)", "The answer that `fail(kind, detail)` would cause, as a value to return, so that the handler's writes are kept."],
  ["sse(streams…)", "An answer that stays open and sends the events of the named streams, or with no names, everything published."],
  ["publish(stream, data)", "Sends `data` to the stream's listeners when the transaction commits.", { effects: ["pushes"] }],
] };
