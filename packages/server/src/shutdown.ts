/** Closes a server as soon as its last answer has left, and no sooner. */
import type { Socket } from "node:net";
import type { FastifyInstance } from "fastify";
import type { Service } from "./service";

const SWEEP_MS = 20;

export function closerFor(app: FastifyInstance, service: Service, grace: number): () => Promise<void> {
  const { server } = app;
  const sockets = new Set<Socket>();
  const track = (socket: Socket): void => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  };
  server.on("connection", track).on("secureConnection", track);

  // To Node a connection is idle while its answer is still leaving, and busy if it has never sent anything.
  const closeIdle = server.closeIdleConnections.bind(server);
  server.closeIdleConnections = (): void => {
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    if ([...sockets].every(({ writableLength }) => writableLength === 0)) closeIdle();
  };

  const close = async (): Promise<void> => {
    const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
    const cutOff = setTimeout(() => {
      for (const socket of sockets) socket.destroy();
    }, grace);
    try {
      await app.close();
    } finally {
      clearInterval(sweep);
      clearTimeout(cutOff);
      await service.close();
    }
  };
  let closing: Promise<void> | undefined;
  return () => {
    closing ??= close();
    return closing;
  };
}
