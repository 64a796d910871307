/** A model's settings, and the environment variables that outrank them. */
import { ModelError } from "./errors";

export interface ModelSettings {
  readonly provider?: string;
  readonly model?: string;
  readonly url?: string;
  /** Each `${VAR}` in it is replaced from the environment. */
  readonly key?: string;
  /** `echo`, `fixed:TEXT` or `rules:FILE`. */
  readonly mock?: string;
  readonly retries?: number;
  /** Requests and tokens a minute; 0 is unlimited. */
  readonly rpm?: number;
  readonly tpm?: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Limits {
  readonly timeout: number;
  readonly retries: number;
  readonly rpm: number;
  readonly tpm: number;
}

export function limitsOf(settings: ModelSettings, env: Environment, timeout: number | undefined): Limits {
  return {
    timeout: timeout ?? wholeNumber(env, "SOMA_LLM_TIMEOUT_MS") ?? 60_000,
    retries: wholeNumber(env, "SOMA_LLM_RETRIES") ?? settings.retries ?? 3,
    rpm: wholeNumber(env, "SOMA_LLM_RPM") ?? settings.rpm ?? 0,
    tpm: wholeNumber(env, "SOMA_LLM_TPM") ?? settings.tpm ?? 0,
  };
}

/** A blank variable counts as unset, which is how CI systems pass a secret that they do not have. */
export function variable(env: Environment, name: string): string | undefined {
  return (Object.hasOwn(env, name) && env[name]?.trim()) || undefined;
}

export function wholeNumber(env: Environment, name: string): number | undefined {
  const text = variable(env, name);
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text)) throw new ModelError(`${name} is ${JSON.stringify(text)}: set it to a whole number`);
  return Number(text);
}
