/** Errors as clients see them: a status, a kind, and a message that keeps the program's insides to itself. */
import type { Program } from "@soma/lang";
import { SomaError } from "@soma/runtime";
import { ProgramError, statusOfKind } from "@soma/runtime/hosting";
import type { LoggedError } from "../log";
import { type Answer, type Header, JSON_HEADERS } from "./answer";
import { redactorFor } from "./redaction";

/** The server's own refusal of a request, which no handler has seen. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    readonly kind: string,
    message: string,
    readonly headers: readonly Header[] = [],
    /** What the log gets in place of the message. */
    override readonly cause?: SomaError,
  ) {
    super(message);
  }
}

export function notFound(path: string): Refused {
  return new Refused(404, "not_found", `nothing is served at ${path}`);
}

/** These statuses hold only when the runtime raises the kind. A program may use the same words as its own tags. */
const RUNTIME_STATUSES: ReadonlyMap<string, number> = new Map([
  ["budget", 500],
  ["internal", 500],
  ["llm", 500],
  ["no_handler", 500],
  ["stack_overflow", 500],
  ["storage", 500],
  ["undefined_function", 500],
  ["undefined_variable", 500],
  ["deadline", 503],
]);

/** Their own messages may name files of the server. */
const WITHHELD: ReadonlyMap<string, string> = new Map([
  ["internal", "internal error; the server's log has the cause"],
  ["storage", "storage failed; the server's log has the cause"],
]);

export class Failures {
  readonly #redact: (message: string) => string;

  constructor(program: Program) {
    this.#redact = redactorFor(program);
  }

  answerFor(error: unknown): Answer {
    if (error instanceof Refused) return refusalAnswer(error);
    const { kind, message } = loggedError(error);
    const isOwn = error instanceof ProgramError;
    const status = (isOwn ? undefined : RUNTIME_STATUSES.get(kind)) ?? statusOfKind(kind);
    const told = (isOwn ? undefined : WITHHELD.get(kind)) ?? this.#redact(message);
    return refusalAnswer({ status, kind, message: told, headers: [] });
  }
}

export function refusalAnswer({ status, kind, message, headers }: Omit<Refused, "name">): Answer {
  return { status, headers: [...JSON_HEADERS, ...headers], body: JSON.stringify({ error: message, kind }) };
}

export function loggedError(error: unknown): LoggedError {
  if (error instanceof Refused) return { kind: error.kind, message: (error.cause ?? error).message };
  if (!(error instanceof SomaError))
    return { kind: "internal", message: String(error instanceof Error ? error.stack : error) };
  const { kind, message, location } = error;
  return { kind, message, at: location && `${location.file}:${location.line}:${location.column}` };
}
