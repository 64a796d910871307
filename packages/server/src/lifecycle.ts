/** How a service starts: audit and storage; then, once bound, cluster, start hooks, peers and ticks. */
import type { Program } from "@soma/lang";
import { scaleObjectionsOf } from "@soma/lang/internal";
import { SomaError, sqlite } from "@soma/runtime";
import { auditAtStart, type DataInUse, type Election, hostProgram, markDataInUse } from "@soma/runtime/hosting";
import type { FastifyInstance } from "fastify";
import { loggedError } from "./answers/failures";
import { elect, startBackgroundAfter } from "./background";
import { describeError, type Log, oneLine } from "./log";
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
  const { dataDirectory, token } = options;
  const { tokenEnv, deadline } = program.manifest.serve;
  checkToken(token, tokenEnv);
  const objections = scaleObjectionsOf(program);
  if (objections.length > 0) throw new StartError(`${objections.join(". And ")}.`);
  const host = {
    log: (message: string): void => log.info({}, oneLine(message)),
    ...options.host,
    fetch: withoutSelfCalls(options.host?.fetch ?? fetch, app.server),
  };
  const storage = options.storage ?? (dataDirectory === undefined ? undefined : sqlite(dataDirectory));
  const inUse =
    dataDirectory === undefined ? undefined : await markDataInUse(program, dataDirectory).catch(refuseToStart);
  for (const other of inUse?.otherVersions ?? []) log.warn(other, otherVersionWarning(other));
  let election: Election | undefined;
  const releaseLocks = (): void => {
    election?.resign();
    inUse?.release();
  };
  try {
    if (dataDirectory !== undefined) await audit(program, dataDirectory, options, log);
    election = await elect(program, options);
    const runtime = await hostProgram(program, { ...options, host, storage, deadline: deadline * 1000 });
    const service = new Service(runtime, election, log, options);
    service.onClose(releaseLocks);
    service.onClose(() => runtime.close());
    return service;
  } catch (error) {
    releaseLocks();
    return refuseToStart(error);
  }
}

export function startService(service: Service): Promise<void> {
  return startBackgroundAfter(async () => {
    // The slots catch up first, or a hook that fills in missing entries would replace what the cluster holds.
    await join(service);
    await runStartHooks(service);
    await service.cluster?.linkPeers();
  }, service);
}

async function join(service: Service): Promise<void> {
  const cluster = await service.options.cluster?.(service.runtime, service.leadership).catch(refuseToStart);
  service.cluster = cluster;
  service.onClose(() => cluster?.close());
}

async function runStartHooks({ surface, runtime }: Service): Promise<void> {
  for (const { name, body } of surface.startHooks) {
    try {
      await runtime.invoke({ body, arguments: [], present: () => undefined });
    } catch (cause) {
      throw new StartError(`the \`${name}\` handler failed: ${describeError(loggedError(cause))}`, { cause });
    }
  }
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

function otherVersionWarning({ pid, cells }: DataInUse["otherVersions"][number]): string {
  const risk = "Each enforces only its own rules, so stop the older one";
  return `process ${pid} serves another version of ${cells.join(", ")} on the same data. ${risk}.`;
}

function refuseToStart(cause: unknown): never {
  throw cause instanceof SomaError ? new StartError(cause.message, { cause }) : cause;
}
