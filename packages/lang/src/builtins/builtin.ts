/** The shape of a row in the builtin table, which the checker, the engine and the reference page all read. */

export type BuiltinEffect =
  | "clock"
  | "random"
  /** Contact with the outside world, which no rollback undoes: the console, files, HTTP, sleeping. */
  | "outside"
  /** Sends an event when the transaction commits. */
  | "pushes"
  /** Asks a model, or a person for approval. */
  | "model"
  /** Waits, so that its callers must be able to suspend. */
  | "waits"
  /** Reads machines, remembered values, hordes, the token budget or the trace. */
  | "reads-state"
  /** Changes counters, remembered values, hordes, the token budget or the trace. */
  | "writes-state"
  | "transition"
  /** Runs handlers named by its arguments. */
  | "dispatch"
  /** May call a lambda given to it. */
  | "calls-lambda";

export interface Builtin {
  readonly name: string;
  /** Its heading on the reference page. */
  readonly group: string;
  /** For another spelling of a builtin, the usual one. */
  readonly aliasOf: string | undefined;
  readonly forms: readonly BuiltinForm[];
  readonly minArguments: number;
  /** `Infinity` for a variadic builtin. */
  readonly maxArguments: number;
  readonly effects: readonly BuiltinEffect[];
  /** The type of every result, whatever the arguments, where that is one of these. The engine relies on it. */
  readonly returns: "Int" | "Float" | "Bool" | "String" | undefined;
  /** Whether `[native]` handlers may call it, and whether only they may. */
  readonly native: "no" | "also" | "only";
}

export interface BuiltinForm {
  /** Such as `parse_int(s, base?)` or `push(xs, items…)`. */
  readonly signature: string;
  /** One line. */
  readonly doc: string;
}

export function takesArguments(builtin: Builtin, count: number): boolean {
  return count >= builtin.minArguments && count <= builtin.maxArguments;
}
