/** In a search, what the world outside does during one call, so that a replay can do the same. */
import type { Handler } from "@soma/lang";
import type { Term } from "../smt/term";
import type { Entry } from "./entries";

export type Happening = { readonly when: Term } & Occurrence;

type Occurrence =
  /** A builtin such as `approve` or `http_get` gives a value. */
  | { readonly kind: "reply"; readonly builtin: string; readonly value: Term }
  | { readonly kind: "tool"; readonly tool: Handler; readonly args: readonly Term[] }
  /** Another call runs from start to end while a task waits for the model. */
  | { readonly kind: "meanwhile"; readonly call: Choice }
  | { readonly kind: "clock" };

/** One call of a run: the entry point whose number `which` is, with its arguments. */
export interface Choice {
  readonly which: Term;
  readonly options: readonly Option[];
  readonly script: Script;
}

export interface Option {
  readonly entry: Entry;
  readonly args: readonly Term[];
}

export interface Script {
  readonly happenings: Happening[];
  /** Seconds since 1970. The clock stands still during a call. */
  readonly now: Term;
  /** Runs wherever a task has let go of the lock. */
  readonly interleave: (() => void) | undefined;
}
