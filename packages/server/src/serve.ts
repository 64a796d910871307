/** A program as a whole server, from binding its port to shutting down. */
import type { AddressInfo } from "node:net";
import type { Program } from "@soma/lang";
import type { FastifyInstance } from "fastify";
import type { ClusterStatus } from "./cluster";
import { isLoopback } from "./gates/loopback";
import { createApp } from "./http-server";
import { openService, StartError, startService } from "./lifecycle";
import { addRoutes } from "./routes";
import type { ServiceOptions } from "./service";
import { closerFor } from "./shutdown";

export interface ServeOptions extends ServiceOptions {
  /** The default is 8080, and 0 picks a free one. */
  readonly port?: number | undefined;
  /** The address to bind. The default is 127.0.0.1. */
  readonly address?: string | undefined;
  /** Milliseconds in which a whole request must arrive, and for which a client may stop reading. The default is a minute. */
  readonly receiveTimeout?: number | undefined;
  /** Milliseconds after which `close` cuts the connections that are left. The default is ten seconds. */
  readonly grace?: number | undefined;
}

export interface Server {
  /** Such as `http://127.0.0.1:8080`. */
  readonly url: string;
  readonly port: number;
  /** The mocks that answer in place of the program's models, such as `echo`. */
  readonly mocks: readonly string[];
  /** Nothing, unless it was given `cluster`. */
  clusterStatus(): ClusterStatus | undefined;
  /** Stops accepting, finishes what is under way, and closes the storage. */
  close(): Promise<void>;
}

const SILENT = { info() {}, warn() {}, error() {} };

/** Resolves once the start hooks have run. It rejects with a `StartError`, and then holds nothing open. */
export async function serve(program: Program, options: ServeOptions = {}): Promise<Server> {
  const { port = 8080, address = "127.0.0.1", receiveTimeout = 60_000, grace = 10_000, log = SILENT } = options;
  const app = createApp(program, log, receiveTimeout);
  const service = await openService(app, program, options, log);
  const close = closerFor(app, service, grace);
  const release = holdRequests(app);
  try {
    await addRoutes(app, service);
    const bound = await bind(app, address, port);
    await startService(service);
    release();
    const name = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;
    const url = `${program.manifest.serve.tlsCert === undefined ? "http" : "https"}://${name}:${bound.port}`;
    const isOpenToNetwork = !(options.loopback ?? isLoopback(bound.address)) && options.token === undefined;
    if (isOpenToNetwork) {
      const risk = "anyone who can reach it can call every endpoint, and all of /__soma/ but health is off";
      log.warn({ url }, `${url} has no token: ${risk}. Set token_env under [serve] in soma.toml.`);
    }
    const { mocks } = service.runtime;
    return { url, port: bound.port, mocks, clusterStatus: () => service.cluster?.status(), close };
  } catch (error) {
    app.server.closeAllConnections();
    await close();
    throw error;
  }
}

async function bind(app: FastifyInstance, host: string, port: number): Promise<AddressInfo> {
  await app.ready();
  try {
    // For `localhost` Fastify would start a second server, without the listeners that this one has.
    await app.listen({ host: host === "localhost" ? "127.0.0.1" : host, port, backlog: 4096 });
    return app.server.address() as AddressInfo;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === "EADDRINUSE" ? "it is in use. Stop what listens there, or choose another port." : message;
    throw new StartError(`cannot listen on port ${port} of ${host}: ${reason}`, { cause });
  }
}

/** The port is bound before the start hooks run, and no request may get in ahead of them. */
function holdRequests(app: FastifyInstance): () => void {
  let held: (() => void)[] | undefined = [];
  app.addHook("onRequest", (_request, _reply, done) => void (held ? held.push(done) : done()));
  return () => {
    const waiting = held ?? [];
    held = undefined;
    for (const proceed of waiting) proceed();
  };
}
