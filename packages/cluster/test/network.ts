/** A NATS server that a test can stop and wipe, reached through loopback proxies that it can cut. */
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect as connectTcp, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, onTestFinished } from "vitest";
import { NATS_SERVER, skippedWithoutNats, startNats } from "../../../tools/nats";

export function lacksNats(what: string) {
  if (!NATS_SERVER) process.stderr.write(`\n${skippedWithoutNats(what)}\n`);
  return !NATS_SERVER;
}

/** The limit only catches hangs. */
export function eventually<Value>(look: () => Value | Promise<Value>) {
  return expect.poll(look, { interval: 25, timeout: 60_000 });
}

export function scratch() {
  const path = mkdtempSync(join(tmpdir(), "soma-cluster-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export async function network(settings = "") {
  let data = scratch();
  let server = await startNats(data, settings);
  let isUp = true;
  // The hooks of a test run last to first, so each server stops before its folder is removed.
  const stopAtEnd = () => onTestFinished(async () => void (await server.stop("SIGKILL")));
  stopAtEnd();
  return {
    /** A way to NATS whose address outlasts a restart of it. */
    proxy: () => proxyTo(() => (isUp ? server.port : undefined)),
    stop(signal: NodeJS.Signals) {
      isUp = false;
      return server.stop(signal);
    },
    async start({ wiped = false, withSettings = settings } = {}) {
      if (wiped) data = scratch();
      server = await startNats(data, withSettings);
      isUp = true;
      stopAtEnd();
    },
    /** A client of the test's own, for looking into streams and putting things there. */
    async client() {
      const connection = await connect({ servers: server.url, reconnect: false });
      onTestFinished(() => connection.close());
      const manager = await jetstreamManager(connection);
      return { connection, streams: manager.streams, stream: manager.jetstream() };
    },
  };
}

export type Network = Awaited<ReturnType<typeof network>>;

async function proxyTo(target: () => number | undefined) {
  const sockets = new Set<Socket>();
  let state: "open" | "cut" | "silent" = "open";
  const pairs = new Map<Socket, Socket>();
  const held = new Map<Socket, Buffer[]>();
  let doomed: string | undefined;
  const forward = (bytes: Buffer, to: Socket) => {
    if (doomed !== undefined && pairs.has(to) && bytes.includes(doomed)) doomed = undefined;
    else if (held.has(to)) held.get(to)?.push(bytes);
    else if (state === "open") to.write(bytes);
  };
  const server = createServer({ noDelay: true }, (near) => {
    const port = target();
    if (state !== "open" || port === undefined) return void near.destroy();
    const far = connectTcp({ host: "127.0.0.1", port, noDelay: true });
    pairs.set(near, far);
    for (const [from, to] of [[near, far] as const, [far, near] as const]) {
      sockets.add(from);
      from.on("data", (bytes) => forward(bytes, to));
      from.on("error", () => undefined);
      from.on("close", () => sockets.delete(from) && !held.has(to) && to.end());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const become = (next: typeof state) => {
    state = next;
    if (next !== "silent") for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    become("cut");
    server.close();
  });
  return {
    url: `nats://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut: () => become("cut"),
    /** Keeps connections open, and loses all that is sent on them. */
    silence: () => become("silent"),
    heal: () => become("open"),
    /** Loses the next thing from NATS that holds this text. */
    lose(text: string) {
      doomed = text;
    },
    /** Delays what clients send on the connections of now, which NATS will see open until `deliver`. */
    hold() {
      for (const far of pairs.values()) held.set(far, []);
      return {
        text: () => [...held.values()].flat().join(""),
        hangUp() {
          for (const [near, far] of pairs) if (held.has(far)) near.destroy();
        },
        deliver: () => Promise.all([...held].map(([far, bytes]) => once(far.end(Buffer.concat(bytes)), "close"))),
      };
    },
  };
}
