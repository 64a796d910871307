/** The arguments of `think` and `think_json`, checked. */
import { type Argument, asOptions, asPositiveOption, asString, refuse } from "../builtins/arguments";
import { raise } from "../errors";
import { preview } from "../values/display";
import { SomaMap } from "../values/map";
import { isInt, isList, type List } from "../values/value";
import type { Tool } from "./tools";

export interface Question {
  readonly builtin: string;
  readonly prompt: string;
  readonly system: string | undefined;
  readonly maxTokens: number | undefined;
  readonly timeout: number | undefined;
  readonly rounds: number;
  readonly tools: readonly Tool[];
}

const OPTIONS = ["max_tokens", "timeout", "timeout_ms", "max_rounds", "tools_allowed", "requires"];
const MAX_ROUNDS = 10;

export function questionOf(builtin: string, [prompt, second, third]: List, declared: readonly Tool[]): Question {
  const [system, given] = third === undefined && second instanceof SomaMap ? [null, second] : [second ?? null, third];
  const options = asOptions(builtin, given, OPTIONS);
  const [timeout, otherTimeout] = ["timeout", "timeout_ms"].map((name) => asPositiveOption(builtin, options, name));
  // The check holds `requires` against the model's capabilities; here it only has to be well formed.
  namesIn(builtin, options, "requires");
  return {
    builtin,
    prompt: asString(builtin, prompt),
    system: system === null ? undefined : asString(builtin, system),
    maxTokens: asPositiveOption(builtin, options, "max_tokens"),
    timeout: timeout ?? otherTimeout,
    rounds: Math.min(roundsOf(builtin, options.get("max_rounds")), declared.length > 0 ? MAX_ROUNDS : 1),
    tools: allowedAmong(declared, namesIn(builtin, options, "tools_allowed")),
  };
}

function roundsOf(builtin: string, rounds: Argument = MAX_ROUNDS): number {
  return isInt(rounds) ? Math.max(Number(rounds), 1) : refuse(builtin, "the option max_rounds to be an Int", rounds);
}

function namesIn(builtin: string, options: SomaMap, option: string): readonly string[] | undefined {
  const names = options.get(option);
  if (names === undefined) return undefined;
  if (isList(names) && names.every((name) => typeof name === "string")) return names;
  return refuse(builtin, `the option ${option} to be a List of Strings`, names);
}

function allowedAmong(declared: readonly Tool[], names: readonly string[] | undefined): readonly Tool[] {
  const unknown = names?.find((name) => !declared.some(({ handler }) => handler.name === name));
  if (unknown !== undefined) raise("type", `tools_allowed names '${preview(unknown)}', which is no tool of this cell`);
  return declared.filter(({ handler }) => names?.includes(handler.name) ?? true);
}
