/** `soma serve`: starts a server, restarts it under `--watch`, and shuts it down on a signal. */
import { once } from "node:events";
import { type Program, printable } from "@soma/lang";
import type { Models } from "@soma/runtime";
import { type ServeOptions, type Server, StartError, serve as startServer } from "@soma/server";
import type { Finding } from "@soma/verify";
import { Exit, type ExitCode } from "../../exit";
import { loadValid, soleEntryAt } from "../../load";
import { Refusal } from "../../output";
import { hostFor, modelsFor } from "../../runtime-options";
import { printBanner } from "./banner";
import { clusterFor, seedsFor } from "./cluster";
import { type BufferedLog, stderrLog } from "./log";
import { WatchedSource } from "./watch";

export interface ServeFlags {
  port: string;
  host: string;
  grace: string;
  watch?: boolean;
  verbose?: boolean;
  schedule: boolean;
  allowDirtyData?: boolean;
  join?: string;
  json?: boolean;
}

const LONGEST_GRACE_SECONDS = 86_400;

export async function serve(path: string | undefined, flags: ServeFlags): Promise<ExitCode> {
  const [port, grace] = [portOf(flags.port), graceOf(flags.grace)];
  // Node takes an empty address, as from an unset variable, to mean all of them.
  if (flags.host.trim() === "") throw new Refusal("--host needs an address, such as 127.0.0.1.", Exit.refused);
  if (flags.join?.trim() === "")
    throw new Refusal("--join needs an address, such as nats://127.0.0.1:4222.", Exit.refused);
  const entry = soleEntryAt(path);
  const source = flags.watch ? new WatchedSource(entry) : undefined;
  const program = loadValid(entry);
  const log = stderrLog(flags.json === true);
  const stopping = stopSignal(log, grace);
  let server: Server | undefined = await start(program, { port, grace }, flags, log);
  if (source) {
    const chosenPort = server.port;
    for await (const changed of source.versions(stopping.signal, log)) {
      await server?.close();
      server = await start(changed, { port: chosenPort, grace }, flags, log).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return void log.error({}, `not serving until the next change: ${error.message}`);
      });
    }
  }
  await stopping.promise;
  await server?.close();
  return Exit.passed;
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Refusal(`--port takes a number from 0 to 65535, not \`${text}\`.`, Exit.refused);
}

/** In milliseconds. */
function graceOf(seconds: string): number {
  if (/^\d+(\.\d+)?$/.test(seconds) && Number(seconds) <= LONGEST_GRACE_SECONDS) return 1000 * Number(seconds);
  throw new Refusal(`--grace takes seconds from 0 to ${LONGEST_GRACE_SECONDS}, not \`${seconds}\`.`, Exit.refused);
}

async function start(
  program: Program,
  { port, grace }: ServeOptions,
  flags: ServeFlags,
  log: BufferedLog,
): Promise<Server> {
  const { tokenEnv } = program.manifest.serve;
  const token = tokenEnv === undefined ? undefined : process.env[tokenEnv];
  const { host: address, verbose, schedule, allowDirtyData } = flags;
  const note = (message: string): void => log.info({}, printable(message));
  const host = { ...hostFor({ json: false, mayAsk: false }, note), write: log.print };
  const mocks = new Set<string>();
  const models = notingMocks(await modelsFor(program, note), mocks);
  const seeds = seedsFor(program, flags.join, log);
  const cluster = clusterFor(program, seeds, log);
  const options = { cluster, port, grace, address, token, log, host, models, verbose, schedule, allowDirtyData };
  const findings = async (): Promise<readonly Finding[]> => (await import("./findings")).findingsOf(program);
  try {
    const server = await startServer(program, { ...options, dataDirectory: program.directory, findings });
    log.flush();
    printBanner(program, server, { mocks: [...mocks], hasSeeds: seeds.length > 0 }, flags.json === true);
    return server;
  } catch (error) {
    log.flush();
    throw error instanceof StartError ? new Refusal(error.message) : error;
  }
}

/** The runtime chooses each cell's model as it opens, so only then is it known which are mocks. */
function notingMocks(models: Models | undefined, mocks: Set<string>): Models | undefined {
  return (
    models && {
      model(settings) {
        const model = models.model(settings);
        if (model.mock !== undefined) mocks.add(model.mock);
        return model;
      },
    }
  );
}

/** What has not committed when the process exits is rolled back, and has had no answer, so exiting is always safe. */
function stopSignal(log: BufferedLog, grace: number): { signal: AbortSignal; promise: Promise<unknown> } {
  const stop = new AbortController();
  const giveUp = (): never => {
    log.warn({}, "stopping now; requests still under way are rolled back");
    return process.exit(Exit.passed);
  };
  for (const name of ["SIGINT", "SIGTERM"]) {
    process.on(name, () => {
      if (stop.signal.aborted) giveUp();
      log.info({ signal: name }, `${name}: finishing what is under way`);
      setTimeout(giveUp, grace).unref();
      stop.abort();
    });
  }
  return { signal: stop.signal, promise: once(stop.signal, "abort") };
}
