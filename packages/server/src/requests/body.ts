/** A request's body as text, and as JSON or a form where it is one. */
import { isUtf8 } from "node:buffer";
import { fromJson, type JsonContext, RESERVED_KEYS, type Value } from "@soma/runtime/hosting";
import type { FastifyRequest } from "fastify";
import { visit } from "jsonc-parser";
import { Refused } from "../answers/failures";

export interface RequestBody {
  readonly text: string;
  /** What the text seems to be. Tools such as curl call every body a form, so JSON is told by its first character. */
  readonly looks: "empty" | "json" | "form" | "text";
}

const MAX_DEPTH = 100;
const FORM_TYPE = /^application\/x-www-form-urlencoded\b/i;
const NO_BODY: RequestBody = { text: "", looks: "empty" };

/** About what a Map or List takes in memory, and what each further item of one does. */
const CONTAINER_BYTES = 160;
const ITEM_BYTES = 32;
const [BRACE, BRACKET, COMMA, AMPERSAND] = Buffer.from("{[,&");

/** About how much memory a body takes once it is parsed. For `[{},{},…]` that is over 50 times its size. */
export function weightOf({ body }: FastifyRequest): number {
  if (!(body instanceof Buffer)) return 0;
  let weight = body.length;
  for (let at = 0; at < body.length; at++) {
    const byte = body[at];
    if (byte === BRACE || byte === BRACKET) weight += CONTAINER_BYTES;
    else if (byte === COMMA || byte === AMPERSAND) weight += ITEM_BYTES;
  }
  return weight;
}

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
  if (looks === "json") screen(text.trim());
  return text;
}

/** It keeps nothing, and stops at the first fault. Text that turns out not to be JSON before one is only text. */
function screen(text: string): void {
  let depth = 0;
  const open = (): void => {
    if (++depth > MAX_DEPTH) throw new Refused(400, "json", `json: nested more than ${MAX_DEPTH} levels deep`);
  };
  const close = (): void => void depth--;
  const onError = (): never => {
    throw new SyntaxError();
  };
  const visitor = { onArrayBegin: open, onObjectBegin: open, onArrayEnd: close, onObjectEnd: close, onError };
  try {
    visit(text, { ...visitor, onObjectProperty: refuseIfReserved }, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
}

function refuseIfReserved(key: string): void {
  if (RESERVED_KEYS.has(key)) throw new Refused(400, "json", `json: the key '${key}' is reserved`);
}
