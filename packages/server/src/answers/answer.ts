/** What a handler's result is sent as. An answer is plain data, so that it can be stored for a repeated request. */
import {
  display,
  EventStream,
  HttpResponse,
  isList,
  SomaMap,
  toJson,
  type Value,
  Variant,
} from "@soma/runtime/hosting";

export type Header = readonly [name: string, value: string];

export interface Answer {
  readonly status: number;
  readonly headers: readonly Header[];
  readonly body: string;
  /** Set for an event stream. */
  readonly streams?: readonly string[];
}

export const JSON_HEADERS: readonly Header[] = [
  ["Content-Type", "application/json; charset=utf-8"],
  ["X-Content-Type-Options", "nosniff"],
];

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const CONTROL_CHARACTER = /[^\P{Cc}\t]/u;
/** They frame the message, so a wrong one would corrupt the next answer on the connection. */
const FRAMING_HEADER = /^(content-length|transfer-encoding|connection|trailer|upgrade)$/i;

export function answerFor(value: Value): Answer {
  if (value instanceof HttpResponse) return shapedAnswer(value);
  if (!(value instanceof EventStream)) return { status: 200, headers: JSON_HEADERS, body: jsonBodyOf(value) };
  const streams = value.get("_streams");
  return { status: 200, headers: [], body: "", streams: isList(streams) ? streams.map(display) : [] };
}

function jsonBodyOf(value: Value): string {
  if (value === null || isList(value) || value instanceof SomaMap || value instanceof Variant) return toJson(value);
  return typeof value === "string" && isJsonStructure(value) ? value : `{"result":${toJson(value)}}`;
}

function isJsonStructure(text: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

function shapedAnswer(response: HttpResponse): Answer {
  const given = response.get("_status");
  const status = typeof given === "number" && given >= 100 && given <= 599 ? given : 500;
  const content = response.get("_body") ?? null;
  const headers = response.entries().flatMap(([name, value]) => headerOf(name, display(value)));
  const [types, others] = [headers.filter(isContentType), headers.filter((header) => !isContentType(header))];
  const isRedirect = status >= 300 && status < 400 && content === "";
  if (status < 200 || status === 204 || status === 304 || isRedirect) return { status, headers: others, body: "" };

  const implied = response.get("_content_type");
  const type = types.at(-1) ?? (typeof implied === "string" ? headerOf("Content-Type", implied)[0] : undefined);
  if (!type) return { status, headers: [...JSON_HEADERS, ...others], body: jsonBodyOf(content) };
  const body = typeof content === "string" ? content : jsonBodyOf(content);
  return { status, headers: [type, ...(/json/i.test(type[1]) ? JSON_HEADERS.slice(1) : []), ...others], body };
}

/** Nothing, for a header that cannot be sent safely. Characters beyond ASCII are percent-encoded, as in a URL. */
function headerOf(name: string, value: string): Header[] {
  const isHeader = !name.startsWith("_") && HEADER_NAME.test(name) && !FRAMING_HEADER.test(name);
  return isHeader && !CONTROL_CHARACTER.test(value) ? [[name, value.replace(/\P{ASCII}+/gu, encodeURI)]] : [];
}

function isContentType([name]: Header): boolean {
  return name.toLowerCase() === "content-type";
}
