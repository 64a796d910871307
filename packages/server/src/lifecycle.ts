/** The order in which a service starts: its storage is opened; then, once its server is bound, the start hooks run. */
import type { Program } from "@soma/lang";
import { SomaError } from "@soma/runtime";
import { hostProgram } from "@soma/runtime/hosting";
import type { FastifyInstance } from "fastify";
import { loggedError } from "./answers/failures";
import { describeError, type Log } from "./log";
import { withoutSelfCalls } from "./self-calls";
import { Service, type ServiceOptions } from "./service";

/** Why a service cannot start, in words for whoever started it. */
export class StartError extends Error {
  override readonly name = "StartError";
}

export async function openService(
  app: FastifyInstance,
  program: Program,
  options: ServiceOptions,
  log: Log,
): Promise<Service> {
  const { tokenEnv, deadline } = program.manifest.serve;
  const { token } = options;
  if ((tokenEnv !== undefined || token !== undefined) && (!token || token !== token.trim())) {
    const source =
      tokenEnv === undefined ? "the token" : `the token in ${tokenEnv}, which soma.toml names as token_env,`;
    throw new StartError(
      `${source} is ${token ? "wrapped in white space" : "not set"}. Set it to a long random secret.`,
    );
  }
  const host = { ...options.host, fetch: withoutSelfCalls(options.host?.fetch ?? fetch, app.server) };
  try {
    return new Service(await hostProgram(program, { ...options, host, deadline: deadline * 1000 }), log, options);
  } catch (cause) {
    throw cause instanceof SomaError ? new StartError(cause.message, { cause }) : cause;
  }
}

export async function startService({ surface, runtime }: Service): Promise<void> {
  for (const { name, body } of surface.startHooks) {
    try {
      await runtime.invoke({ body, arguments: [], present: () => undefined });
    } catch (cause) {
      throw new StartError(`the \`${name}\` handler failed: ${describeError(loggedError(cause))}`, { cause });
    }
  }
}

export async function closeService({ runtime }: Service): Promise<void> {
  await runtime.close();
}
