/** `soma serve`: starts a server, restarts it under `--watch`, and shuts it down on a signal. */
import { once } from "node:events";
import type { Checked, Program } from "@soma/lang";
import { printable } from "@soma/lang/internal";
import { type ServeOptions, type Server, StartError, serve as startServer, watchSource } from "@soma/server";
import type { Finding } from "@soma/verify";
import { Exit, type ExitCode } from "../../exit";
import { disk, errorsIn, loadValid, printDiagnostics, soleEntryAt } from "../../load";
import { counted, Refusal } from "../../output";
import { hostFor, modelsFor } from "../../runtime-options";
import { printBanner } from "./banner";
import { clusterFor, seedsFor } from "./cluster";
import { type BufferedLog, stderrLog } from "./log";

interface ServeFlags {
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
  const stop = new AbortController();
  const changes = flags.watch ? watchSource(entry, disk, stop.signal) : [];
  const program = loadValid(entry);
  const log = stderrLog(flags.json === true);
  abortOnSignal(stop, log, grace);
  let server: Server | undefined = await start(program, { port, grace }, flags, log);
  const chosenPort = server.port;
  for await (const changed of changes) {
    if (!announce(changed, entry, log)) continue;
    await server?.close();
    server = await start(changed.program, { port: chosenPort, grace }, flags, log).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      return void log.error({}, `not serving until the next change: ${error.message}`);
    });
  }
  if (!stop.signal.aborted) await once(stop.signal, "abort");
  await server?.close();
  return Exit.passed;
}

/** Says, and gives, whether a changed source is fit to be served. */
function announce({ program, diagnostics }: Checked, entry: string, log: BufferedLog): boolean {
  if (program.valid) {
    log.info({}, "the source changed: restarting");
  } else {
    printDiagnostics(errorsIn(diagnostics));
    log.warn({}, `not restarting: \`${entry}\` has ${counted(errorsIn(diagnostics).length, "error")}`);
  }
  return program.valid;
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
  const models = await modelsFor(program, note);
  const seeds = seedsFor(program, flags.join, log);
  const cluster = clusterFor(program, seeds, log);
  const options = { cluster, port, grace, address, token, log, host, models, verbose, schedule, allowDirtyData };
  const findings = async (): Promise<readonly Finding[]> => (await import("./findings")).findingsOf(program);
  try {
    const server = await startServer(program, { ...options, dataDirectory: program.directory, findings });
    log.flush();
    printBanner(program, server, { hasSeeds: seeds.length > 0, json: flags.json === true });
    return server;
  } catch (error) {
    log.flush();
    throw error instanceof StartError ? new Refusal(error.message) : error;
  }
}

/** What has not committed when the process exits is rolled back, and has had no answer, so exiting is always safe. */
function abortOnSignal(stop: AbortController, log: BufferedLog, grace: number): void {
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
}
