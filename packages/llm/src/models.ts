/** The client: makes models from settings, all behind one rate limiter. */
import { attemptRound } from "./attempts";
import { endpointOf, modelName } from "./endpoint";
import { RateLimiter } from "./limiter";
import { mockResponder, scriptedResponder } from "./mock";
import type { Model, Responder } from "./round";
import { type Environment, limitsOf, type ModelSettings } from "./settings";

export interface ModelsOptions {
  readonly env: Environment;
  /** Where a `rules:FILE` is looked for, in order. The working directory by default. */
  readonly folders?: readonly string[];
  /** Told once that a key is missing, since a program may catch the error and carry on. */
  warn?(message: string): void;
  readonly fetch?: typeof fetch;
}

export interface Models {
  /** Throws `UnknownMockError`. Every other fault in the settings is left to `ask`, which may never be called. */
  model(settings: ModelSettings): Model;
}

export function openModels(options: ModelsOptions): Models {
  const { env, folders = ["."] } = options;
  const limiter = new RateLimiter();
  let warned = false;

  function warnOnce(message: string): void {
    if (!warned) options.warn?.(message);
    warned = true;
  }

  function providerResponder(settings: ModelSettings): Responder {
    const endpoint = endpointOf(settings, env, warnOnce);
    return async (request, signal) => {
      // The SDK takes longer to load than most programs take to run.
      const { exchange } = await import("./wire/exchange");
      return exchange(request, endpoint, options.fetch ?? fetch, signal);
    };
  }

  function modelOf(settings: ModelSettings, mock?: string, mocked?: Responder): Model {
    return {
      name: modelName(settings, env) ?? "",
      mock,
      ask: async (request) =>
        attemptRound(request, mocked ?? providerResponder(settings), limitsOf(settings, env, request.timeout), limiter),
      scripted: (replyTo) => modelOf(settings, "script", scriptedResponder(replyTo, env)),
    };
  }

  return {
    model(settings: ModelSettings): Model {
      const mock = env.SOMA_LLM_MOCK || settings.mock;
      return mock ? modelOf(settings, mock, mockResponder(mock, folders, env)) : modelOf(settings);
    },
  };
}
