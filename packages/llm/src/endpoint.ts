/** Where a model's requests go, in which format, and with which key. */
import { ModelError } from "./errors";
import { type Environment, type ModelSettings, variable } from "./settings";

export interface Endpoint {
  readonly format: "chat" | "anthropic";
  readonly url: URL;
  readonly model: string;
  readonly key: string | undefined;
}

interface Provider {
  readonly format: Endpoint["format"];
  readonly url: string;
  readonly model?: string;
  /** Holds the key for `url`, and for no other address. */
  readonly keyVariable?: string;
}

const OPENAI: Provider = {
  format: "chat",
  url: "https://api.openai.com/v1/chat/completions",
  model: "gpt-4o-mini",
  keyVariable: "OPENAI_API_KEY",
};

const PROVIDERS: ReadonlyMap<string | undefined, Provider> = new Map([
  ["openai", OPENAI],
  [
    "anthropic",
    { format: "anthropic", url: "https://api.anthropic.com/v1/messages", keyVariable: "ANTHROPIC_API_KEY" },
  ],
  ["ollama", { format: "chat", url: "http://localhost:11434/v1/chat/completions", model: "gemma3:12b" }],
]);

function providerOf(settings: ModelSettings): Provider {
  return PROVIDERS.get(settings.provider) ?? OPENAI;
}

export function modelName(settings: ModelSettings, env: Environment): string | undefined {
  return variable(env, "SOMA_LLM_MODEL") ?? (settings.model || providerOf(settings).model);
}

/** Throws a `ModelError` when no request could succeed; a missing key is also told to `onMissingKey`. */
export function endpointOf(settings: ModelSettings, env: Environment, onMissingKey: (why: string) => void): Endpoint {
  const provider = providerOf(settings);
  const url = parseUrl(variable(env, "SOMA_LLM_URL") ?? (settings.url || provider.url));
  const model = modelName(settings, env);
  if (model === undefined) {
    throw new ModelError(`provider "${settings.provider}" has no default model: set \`model\` or SOMA_LLM_MODEL`);
  }

  // The address alone chooses the fallback, so one vendor's key can never be sent to another.
  const fallback = [...PROVIDERS.values()].find((each) => each.url === url.href)?.keyVariable;
  const key = variable(env, "SOMA_LLM_KEY") ?? expandedKey(settings, env) ?? (fallback && variable(env, fallback));
  if (key === undefined && fallback !== undefined) {
    const why = `no key for ${url.host}: set ${fallback} or SOMA_LLM_KEY, or run without a model: SOMA_LLM_MOCK=echo`;
    onMissingKey(why);
    throw new ModelError(why);
  }
  if (key !== undefined && /[^\x20-\x7e]/.test(key)) {
    throw new ModelError("the model's key has a line break or a character outside ASCII: copy it again");
  }
  return { format: provider.format, url, model, key };
}

function expandedKey({ key = "" }: ModelSettings, env: Environment): string | undefined {
  return key.replace(/\$\{([^{}]*)\}/g, (_, name: string) => variable(env, name) ?? "").trim() || undefined;
}

/** The text is never quoted back: it may hold a password, or be a key that was put in the wrong place. */
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") {
    throw new ModelError(`the model's url must be a whole http or https address, such as ${OPENAI.url}`);
  }
  if (url.username !== "" || url.password !== "") {
    throw new ModelError("the model's url has a user name or password in it: use `key` or SOMA_LLM_KEY");
  }
  return url;
}
