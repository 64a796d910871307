/** How a run that the solver found is handed to a real runtime. The `replay` of `@soma/runtime` fits this. */
import type { Body, Handler, Program, Rule } from "@soma/lang";

/** A variant is an object with `_type` and `_variant`, as in its JSON. */
export type PlainValue = null | boolean | number | bigint | string | PlainValue[] | { [key: string]: PlainValue };

/** Makes the calls on empty storage, and says whether a commit broke the rule. */
export type Replay = (program: Program, rule: Rule, calls: readonly ScriptedCall[]) => Promise<Breach | undefined>;

export interface ScriptedCall {
  readonly body: Body;
  readonly args: readonly PlainValue[];
  /** Seconds since 1970. */
  readonly now: number;
  /** What builtins such as `approve`, `random` and `http_get` give, in order. */
  readonly replies: readonly { readonly builtin: string; readonly value: PlainValue }[];
  readonly rounds: readonly ScriptedRound[];
}

/** One answer of the model: tool calls, or if there are none, its reply. */
export interface ScriptedRound {
  readonly tools: readonly { readonly tool: Handler; readonly args: readonly PlainValue[] }[];
  readonly reply: PlainValue;
  /** Runs while the task waits for this answer. */
  readonly meanwhile: ScriptedCall | undefined;
}

export interface Breach {
  /** How many of the calls it took. */
  readonly calls: number;
  readonly message: string;
  /** Whether no other rule broke in the same commit. */
  readonly isAlone: boolean;
  /** Whether a test cell would get as far: no other rule broke earlier, and the outside world kept to the script. */
  readonly isRepeatable: boolean;
}
