/** What can go wrong with a model. No error here has a `cause`, since a cause may hold the request and its key. */

/** A round that got no usable reply. */
export class ModelError extends Error {
  override readonly name = "ModelError";
}

/** A mock that cannot answer anything: an unknown mode, or a rules file that cannot be used. */
export class UnknownMockError extends Error {
  override readonly name = "UnknownMockError";
}

/** A status that is worth another attempt. Callers only ever see a `ModelError`. */
export class BusyError extends Error {
  readonly status: number;
  /** How long the provider asked us to wait, if it said. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, status: number, retryAfterMs: number | undefined) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
