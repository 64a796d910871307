/** The order in which a service starts: the audit and the storage; then, once it is bound, start hooks and ticks. */
import type { Program } from "@soma/lang";
import { SomaError, sqlite } from "@soma/runtime";
import {
  auditAtStart,
  electByLock,
  hasTicks,
  hostProgram,
  type Leadership,
  markDataInUse,
  startTicks,
} from "@soma/runtime/hosting";
import type { FastifyInstance } from "fastify";
import { loggedError } from "./answers/failures";
import { describeError, type Log } from "./log";
import { withoutSelfCalls } from "./self-calls";
import { Service, type ServiceOptions } from "./service";

/** Why a service cannot start, in words for whoever started it. */
export class StartError extends Error {
  override readonly name = "StartError";
}

/** Storage that no other process shares needs no election. */
const ALONE: Leadership = { leads: true, watch: () => () => undefined };

export async function openService(
  app: FastifyInstance,
  program: Program,
  options: ServiceOptions,
  log: Log,
): Promise<Service> {
  const { dataDirectory, token } = options;
  const { tokenEnv, deadline } = program.manifest.serve;
  checkToken(token, tokenEnv);
  const host = { ...options.host, fetch: withoutSelfCalls(options.host?.fetch ?? fetch, app.server) };
  const storage = options.storage ?? (dataDirectory === undefined ? undefined : sqlite(dataDirectory));
  const inUse = dataDirectory === undefined ? undefined : await markDataInUse(dataDirectory).catch(refuseToStart);
  try {
    if (dataDirectory !== undefined) await audit(program, dataDirectory, options, log);
    const runtime = await hostProgram(program, { ...options, host, storage, deadline: deadline * 1000 });
    const service = new Service(runtime, log, options);
    service.onClose(() => inUse?.release());
    service.onClose(() => runtime.close());
    return service;
  } catch (error) {
    inUse?.release();
    return refuseToStart(error);
  }
}

export async function startService(service: Service): Promise<void> {
  for (const { name, body } of service.surface.startHooks) {
    try {
      await service.runtime.invoke({ body, arguments: [], present: () => undefined });
    } catch (cause) {
      throw new StartError(`the \`${name}\` handler failed: ${describeError(loggedError(cause))}`, { cause });
    }
  }
  if (service.options.schedule !== false && hasTicks(service.program)) await schedule(service).catch(refuseToStart);
}

function checkToken(token: string | undefined, variable: string | undefined): void {
  if (token === undefined ? variable === undefined : /^\S(.*\S)?$/.test(token)) return;
  const source = variable === undefined ? "the token" : `the token in ${variable}, which soma.toml names as token_env,`;
  throw new StartError(`${source} is ${token ? "wrapped in white space" : "not set"}. Set it to a long random secret.`);
}

async function audit(program: Program, directory: string, { allowDirtyData }: ServiceOptions, log: Log): Promise<void> {
  const findings = await auditAtStart(program, directory, "serve");
  for (const { message, ...finding } of findings) log.warn(finding, `stored data: ${message}`);
  if (allowDirtyData || !findings.some(({ kind }) => kind === "rule")) return;
  throw new StartError(
    "the stored data breaks a `prove` rule, and proofs start from valid data. Repair it, or pass --allow-dirty-data.",
  );
}

async function schedule(service: Service): Promise<void> {
  const { program, runtime, log, options } = service;
  const election = options.dataDirectory === undefined ? undefined : await electByLock(program, options.dataDirectory);
  const leadership = election ?? ALONE;
  if (!leadership.leads) log.info({}, "another server runs this program's ticks; this one takes over if it stops");
  leadership.watch((leads) => leads && log.info({}, "this server now runs the ticks"));
  const ticks = startTicks(runtime, {
    leadership,
    onRun(tick, failure) {
      const error = failure && loggedError(failure);
      if (error) log.error({ tick, error }, `${tick} was rolled back: ${describeError(error)}`);
      else if (options.verbose) log.info({ tick }, `${tick} ran`);
    },
  });
  service.onClose(async () => {
    await ticks.stop();
    election?.resign();
  });
}

function refuseToStart(cause: unknown): never {
  throw cause instanceof SomaError ? new StartError(cause.message, { cause }) : cause;
}
