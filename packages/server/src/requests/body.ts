/** A request's body as text, and as JSON or a form where it is one. */
import { isUtf8 } from "node:buffer";
import { fromJson, type JsonContext, RESERVED_KEYS, type Value } from "@soma/runtime/hosting";
import type { FastifyRequest } from "fastify";
import { Refused } from "../answers/failures";

export interface RequestBody {
  readonly text: string;
  /** What the text seems to be. Tools such as curl call every body a form, so JSON is told by its first character. */
  readonly looks: "empty" | "json" | "form" | "text";
}

const MAX_DEPTH = 100;
const FORM_TYPE = /^application\/x-www-form-urlencoded\b/i;
const NO_BODY: RequestBody = { text: "", looks: "empty" };

export function bodyOf({ body, headers }: FastifyRequest): RequestBody {
  if (!(body instanceof Buffer)) return NO_BODY;
  if (!isUtf8(body)) throw new Refused(400, "json", "the body is not valid UTF-8");
  const text = body.toString();
  const first = text.trimStart()[0];
  if (first === undefined) return { text, looks: "empty" };
  if (first === "{" || first === "[") return { text, looks: "json" };
  return { text, looks: text.includes("=") && FORM_TYPE.test(headers["content-type"] ?? "") ? "form" : "text" };
}

export function jsonOf({ text }: RequestBody, context: JsonContext): Value {
  return fromJson(text.trim(), context, { refuseReserved: true, maxDepth: MAX_DEPTH });
}

export function formOf({ text }: RequestBody): Map<string, string> {
  const fields = new Map(new URLSearchParams(text.trim()));
  for (const key of fields.keys()) refuseIfReserved(key);
  return fields;
}

/** The text as it came. A handler may well parse it, so JSON must keep to the same rules as for a Map. */
export function textOf({ text, looks }: RequestBody): string {
  if (looks === "json") screen(parsedJson(text.trim()), 1);
  return text;
}

/** `undefined` unless the text is JSON. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function screen(json: unknown, depth: number): void {
  if (typeof json !== "object" || json === null) return;
  if (depth > MAX_DEPTH) throw new Refused(400, "json", `json: nested more than ${MAX_DEPTH} levels deep`);
  if (!Array.isArray(json)) for (const key of Object.keys(json)) refuseIfReserved(key);
  for (const item of Object.values(json)) screen(item, depth + 1);
}

function refuseIfReserved(key: string): void {
  if (RESERVED_KEYS.has(key)) throw new Refused(400, "json", `json: the key '${key}' is reserved`);
}
