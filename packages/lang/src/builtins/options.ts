/** The options of `think` and `horde`. The check holds literal values to these tables, and the runtime all others. */

export type OptionRule =
  | { readonly kind: "int"; readonly least?: number; readonly most?: number }
  | { readonly kind: "names" }
  /** The name of a handler, with the numbers of arguments that it can be given. */
  | { readonly kind: "callback"; readonly counts: readonly number[] }
  | { readonly kind: "any" };

export type OptionTable = Readonly<Record<string, OptionRule>>;

export const MAX_ROUNDS = 10;
export const VOTERS = { kind: "int", least: 1, most: 25 } as const satisfies OptionRule;

export const THINK_OPTIONS = {
  max_tokens: { kind: "int", least: 1 },
  timeout: { kind: "int", least: 1 },
  timeout_ms: { kind: "int", least: 1 },
  // Clamped, not refused.
  max_rounds: { kind: "int" },
  tools_allowed: { kind: "names" },
  requires: { kind: "names" },
} as const satisfies OptionTable;

export const HORDE_CALLBACKS = {
  on_result: { kind: "callback", counts: [1, 2] },
  apply: { kind: "callback", counts: [1, 2] },
  on_error: { kind: "callback", counts: [2] },
  on_done: { kind: "callback", counts: [1] },
} as const satisfies OptionTable;

export const HORDE_OPTIONS = {
  concurrency: { kind: "int", least: 1, most: 1000 },
  max_attempts: { kind: "int", least: 1, most: 10 },
  budget_tokens: { kind: "int", least: 1, most: Number.MAX_SAFE_INTEGER },
  snapshot: { kind: "any" },
  ...HORDE_CALLBACKS,
} as const satisfies OptionTable;

export function allowsInt(rule: OptionRule, value: number | bigint): boolean {
  return rule.kind === "int" && value >= (rule.least ?? -Infinity) && value <= (rule.most ?? Infinity);
}

/** Completes the words "it must be …". */
export function expectedOption(rule: OptionRule): string {
  switch (rule.kind) {
    case "int":
      if (rule.most !== undefined) return `an Int from ${rule.least} to ${rule.most}`;
      return rule.least === undefined ? "an Int" : "a positive Int";
    case "names":
      return "a List of Strings";
    case "callback":
      return "the name of a handler, in quotes";
    case "any":
      return "a value";
  }
}
