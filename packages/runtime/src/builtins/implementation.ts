/** What the engine and a builtin's implementation may expect of each other. */
import type { VariantDefinition } from "@soma/lang";
import type { Confinement } from "../agents/session";
import type { Host } from "../host";
import type { DeclaredTypes } from "../values/declared-types";
import type { CodePoints } from "../values/text";
import type { Lambda, Suspending, Value } from "../values/value";

/** One for each open runtime, so that builtins keep no state in their modules. */
export interface BuiltinContext {
  readonly host: Host;
  readonly types: DeclaredTypes;
  readonly variants: ReadonlyMap<string, VariantDefinition>;
  readonly codePoints: CodePoints;
  /** Aborted when the running invocation's deadline passes. */
  readonly signal: AbortSignal;
  /** `refuel` raises if that deadline has passed. It is for builtins whose work can far outgrow their arguments. */
  readonly meter: { refuel(): void };
  /** What limits the running code, if a model has called it. */
  readonly confinement: Confinement;
  /** A lambda that does not suspend as a plain function. Call this once, before calling any lambda. */
  callable(lambda: Lambda): (argument: Value) => Value;
  /** The same for any lambda, as a function that may suspend. */
  suspendable(lambda: Lambda): (argument: Value) => Suspending;
}

/**
 * The engine has checked the argument count against the table, and nothing else; an optional
 * argument that was left out is `undefined`. A builtin never changes its arguments.
 */
export type Implementation<Result = Value> = {
  // Method syntax lets an implementation declare its required parameters as `Value`.
  implementation(...args: (Value | undefined)[]): Result;
}["implementation"];

export type Implementations = Readonly<Record<string, Implementation>>;

/** For builtins with the `waits` effect, and for those that are given a lambda which suspends. */
export type SuspendingImplementations = Readonly<Record<string, Implementation<Suspending>>>;
