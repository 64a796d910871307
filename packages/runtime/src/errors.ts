/** Errors that a Soma program raises or runs into. */
import type { Location } from "@soma/lang";

export class SomaError extends Error {
  override readonly name = "SomaError";
  /** Where in the program it was raised; absent if no Soma code was running. */
  location: Location | undefined;

  constructor(
    /** What callers branch on, such as `invariant` or the tag of a `require`. */
    readonly kind: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Ends the invocation whatever `try` surrounds it: stack overflow, a passed deadline, lost storage. */
export class FatalError extends SomaError {}

/** A read, a begin or a commit failed, or the transaction was lost. All that shares the transaction fails with it. */
export class StorageFailure extends FatalError {}

/** Raised by the program itself, with `fail`, `require` or `?`. Its kind may be spelt like one of the runtime's. */
export class ProgramError extends SomaError {}

export function raiseOwn(kind: string, message: string): never {
  throw new ProgramError(kind, message);
}

export function raise(kind: string, message: string): never {
  throw new SomaError(kind, message);
}

export function stackOverflow(): FatalError {
  return new FatalError("stack_overflow", "stack overflow (recursion depth exceeded)");
}

/** Whether JavaScript itself ran out of stack. */
export function isHostOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}

/** JavaScript's own limits become Soma's errors. Anything else is a fault in the runtime or its host. */
export function asSomaError(error: unknown): SomaError {
  if (error instanceof SomaError) return error;
  if (isHostOverflow(error)) return stackOverflow();
  if (error instanceof RangeError) return new SomaError("range", `a value is too large: ${error.message}`);
  return new FatalError("internal", `internal error: ${error}`, { cause: error });
}
