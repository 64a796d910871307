/** The arguments of `think` and `think_json`, checked. */
import { MAX_ROUNDS, THINK_OPTIONS } from "@soma/lang/internal";
import { asString } from "../builtins/arguments";
import { raise } from "../errors";
import { preview } from "../values/display";
import { SomaMap } from "../values/map";
import type { List } from "../values/value";
import type { Agent } from "./agent";
import { optionsOf } from "./options";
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

export function questionOf(builtin: string, [prompt, second, third]: List, { tools, capabilities }: Agent): Question {
  const [system, given] = third === undefined && second instanceof SomaMap ? [null, second] : [second ?? null, third];
  const options = optionsOf(builtin, given, THINK_OPTIONS);
  const lacking = options.requires?.find((name) => !capabilities.includes(name));
  if (lacking !== undefined) raise("type", `requires names '${preview(lacking)}', which is no capability of the model`);
  return {
    builtin,
    prompt: asString(builtin, prompt),
    system: system === null ? undefined : asString(builtin, system),
    maxTokens: options.max_tokens,
    timeout: options.timeout ?? options.timeout_ms,
    rounds: tools.length === 0 ? 1 : Math.min(Math.max(options.max_rounds ?? MAX_ROUNDS, 1), MAX_ROUNDS),
    tools: allowedAmong(tools, options.tools_allowed),
  };
}

function allowedAmong(declared: readonly Tool[], names: readonly string[] | undefined): readonly Tool[] {
  const unknown = names?.find((name) => !declared.some(({ handler }) => handler.name === name));
  if (unknown !== undefined) raise("type", `tools_allowed names '${preview(unknown)}', which is no tool of this cell`);
  return declared.filter(({ handler }) => names?.includes(handler.name) ?? true);
}
