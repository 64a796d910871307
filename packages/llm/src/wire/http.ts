/** The one HTTP request of an attempt, and errors about it that never show the key. */
import type { Endpoint } from "../endpoint";
import { BusyError, ModelError, messageOf } from "../errors";
import { isObject, parseObject } from "../json-source";

const MAX_REPLY_MIB = 16;
const MAX_QUOTED = 300;

/** The body of a 2xx reply. Throws `BusyError` for 429 and 5xx, and `ModelError` for all else. */
export async function post(endpoint: Endpoint, send: typeof fetch, init: RequestInit): Promise<string> {
  const { host } = endpoint.url;
  try {
    // A redirect is never followed: fetch would carry `x-api-key`, and the prompt, to wherever it points.
    const response = await send(endpoint.url.href, { ...init, method: "POST", redirect: "manual" });
    const body = await readBody(response, host);
    if (response.ok) return body;
    const { status, headers } = response;
    if (status < 400) throw new ModelError(`${host} answered ${status}, a redirect: set url to the final address`);
    const message = `${host} answered ${status}: ${quote(body, endpoint)}`;
    throw status === 429 || status >= 500
      ? new BusyError(message, status, retryAfter(headers))
      : new ModelError(message);
  } catch (error) {
    if (error instanceof ModelError || error instanceof BusyError) throw error;
    throw new ModelError(`the request to ${host} failed: ${quote(transportFault(error), endpoint)}`);
  }
}

/** A provider's own words, on one short line. The key goes first, so that the cut cannot leave a part of it. */
export function quote(body: string, { key }: Endpoint): string {
  const parsed = parseObject(body);
  const said = isObject(parsed?.error) ? parsed.error.message : parsed?.error;
  const line = withoutKey(typeof said === "string" ? said : body, key)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  return line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED).toWellFormed()}…` : line || "(nothing)";
}

export function withoutKey(text: string, key: string | undefined): string {
  if (key === undefined) return text;
  const inJson = JSON.stringify(key).slice(1, -1);
  const spellings = new Set([key, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(key)]);
  return [...spellings].reduce((rest, spelling) => rest.replaceAll(spelling, "[key]"), text);
}

async function readBody({ body }: Response, host: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_MIB * 2 ** 20) throw new ModelError(`${host} sent a reply of over ${MAX_REPLY_MIB} MiB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** The header is a number of seconds or a date. */
function retryAfter(headers: Headers): number | undefined {
  const text = headers.get("retry-after") ?? "";
  if (/^\d+(\.\d+)?$/.test(text)) return Math.ceil(Number(text) * 1000);
  const date = text.endsWith("GMT") ? Date.parse(text) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

/** fetch says only "fetch failed". The reason is its cause, or one for each address of a host that has several. */
function transportFault(error: unknown): string {
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  return messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
}
