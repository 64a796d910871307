/** One connection to NATS and the work that depends on it. When any of that fails, all of it ends. */
import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import { type JetStreamClient, type JetStreamManager, jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect, type NatsConnection } from "@nats-io/transport-node";
import type { Destination } from "./destination";

const CONNECT_MS = 3000;
const REQUEST_MS = 5000;
const PING_MS = 2000;

export class Session {
  readonly stream: JetStreamClient;
  readonly #ending = new AbortController();
  readonly #tasks: Promise<void>[] = [];

  /** The client must not reconnect by itself: what is on the other side may have changed, and is looked at afresh. */
  static async open({ options }: Destination, name: string): Promise<Session> {
    const settings = {
      name,
      reconnect: false,
      noEcho: true,
      timeout: CONNECT_MS,
      pingInterval: PING_MS,
      maxPingOut: 3,
    };
    // A stack trace for each request would cost more than the request.
    const connection = await connect({ ...options, ...settings, noAsyncTraces: true });
    return new Session(connection, await jetstreamManager(connection, { timeout: REQUEST_MS, checkAPI: false }));
  }

  private constructor(
    readonly connection: NatsConnection,
    readonly manager: JetStreamManager,
  ) {
    this.stream = jetstream(connection, { timeout: REQUEST_MS });
    setMaxListeners(0, this.signal);
    void connection.closed().then((error) => this.end(error ?? new Error("the connection was closed")));
  }

  /** Its reason says why the session ended. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** The most bytes that the server takes in one message. */
  get messageLimit(): number {
    return this.connection.info?.max_payload ?? 0;
  }

  /** Gives a promise that never rejects. */
  spawn(task: () => Promise<void>): Promise<void> {
    const running = task().catch((error: unknown) => this.end(error));
    this.#tasks.push(running);
    return running;
  }

  /** Does the work now, and again after each pause. */
  repeat(pause: number, work: () => Promise<void>): void {
    void this.spawn(async () => {
      for (;;) {
        await work();
        await this.pause(pause);
      }
    });
  }

  /** Rejects when the session ends. */
  pause(milliseconds: number): Promise<void> {
    return setTimeout(milliseconds, undefined, { signal: this.signal });
  }

  end(reason: unknown): void {
    this.#ending.abort(reason);
    void this.connection.close();
  }

  /** Resolves once all its tasks have ended, those that they started too. */
  async finished(): Promise<void> {
    for (const task of this.#tasks) await task;
  }
}
