/** What a service writes to its log. Each entry is fields for machines and one line for people. */
import { printable } from "@soma/lang/internal";
import type { FinishedRequest } from "./exchange";

/** A pino logger is one, and so is Fastify's. */
export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export interface LoggedError {
  readonly kind: string;
  readonly message: string;
  /** As `file:line:column`. */
  readonly at?: string | undefined;
}

const LONGEST_VALUE = 2000;

export function logRequest(log: Log, request: FinishedRequest): void {
  const { method, path, status, milliseconds, error, arguments: args, body } = request;
  let line = `${method} ${oneLine(path)} → ${status} ${Math.round(milliseconds)}ms`;
  if (error) line += ` ${describeError(error)}`;
  if (args !== undefined) line += ` arguments: ${oneLine(args)}`;
  if (body !== undefined) line += ` answer: ${oneLine(body)}`;
  log[status >= 500 ? "error" : "info"](error || args !== undefined ? shortened(request) : request, line);
}

function shortened({ error, arguments: args, body, ...request }: FinishedRequest): FinishedRequest {
  const cutError = error && { ...error, kind: cut(error.kind), message: cut(error.message) };
  return { ...request, error: cutError, arguments: args && cut(args), body: body && cut(body) };
}

export function describeError({ kind, message, at }: LoggedError): string {
  return oneLine(`error[${kind}]${at === undefined ? "" : ` at ${at}`}: ${message}`);
}

/** Clients choose much of this text, and must not be able to forge a line or fill the disk. */
export function oneLine(text: string): string {
  return /[^ -~]/.test(text) ? printable(cut(text)) : cut(text);
}

function cut(text: string): string {
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
