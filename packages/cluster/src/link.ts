/** Keeps a session with one NATS system going for as long as the node runs, however often it is lost. */
import { setTimeout } from "node:timers/promises";
import { AuthorizationError } from "@nats-io/transport-node";
import { claimNodeId } from "./claim";
import type { Destination } from "./destination";
import { CARRYING_ON, ClusterError, messageOf } from "./errors";
import type { Node } from "./node";
import { Session } from "./session";

/** What a link is for. */
export interface Purpose {
  /** A node's id is unique among the links of one kind. */
  readonly kind: "slots" | "events";
  /** Starts its tasks in the session, and resolves once it is in step with the others. */
  begin(session: Session): Promise<void>;
  /** How much this link has yet to send. It needs `transact` around it. */
  unsentCount(): number;
  /** Tells the others that this node is stopping. */
  leave?(): Promise<void>;
}

/** A node that is stopping goes on sending until its outbox is empty, or has not shrunk for this long. */
const FAREWELL_MS = 2000;

export class Link {
  isUp = false;
  readonly #closing = new AbortController();
  #session: Session | undefined;
  #running: Promise<void> | undefined;
  #lastComplaint: string | undefined;

  constructor(
    private readonly node: Node,
    private readonly destination: Destination,
    private readonly purpose: Purpose,
  ) {}

  /** Resolves after the first attempt, even one that fails, unless trying again is no use. */
  open(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#running = this.#keepUp(resolve, reject);
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const session = this.#session;
    if (session && this.isUp) await session.spawn(() => this.#sayFarewell(session));
    session?.end(new Error("the node is stopping"));
    await this.#running;
  }

  async #keepUp(onAttempt: () => void, refuse: (error: ClusterError) => void): Promise<void> {
    const { signal } = this.#closing;
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      let wasUp = false;
      const failure = await this.#attempt(() => {
        wasUp = true;
        onAttempt();
      }).catch((error: unknown) => this.#explained(error));
      if (isFirst && !wasUp && failure instanceof ClusterError) return refuse(failure);
      if (!signal.aborted) this.#complain(failure);
      onAttempt();
      // At odd times, so that nodes which lost NATS together do not all return together.
      await setTimeout(this.node.beat * (0.25 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
    }
  }

  /** Rejects with the reason for which the session ended. */
  async #attempt(onUp: () => void): Promise<never> {
    const { node, destination, purpose } = this;
    const session = await Session.open(destination, `soma ${node.name} ${node.id}`);
    this.#session = session;
    if (this.#closing.signal.aborted) session.end(this.#closing.signal.reason);
    void session.spawn(async () => {
      await claimNodeId(session, node, purpose.kind);
      await purpose.begin(session);
      session.signal.throwIfAborted();
      [this.isUp, this.#lastComplaint] = [true, undefined];
      session.signal.addEventListener("abort", () => {
        this.isUp = false;
      });
      node.log.info(`node ${node.id} exchanges ${purpose.kind} through ${destination.shown}`);
      onUp();
    });
    await session.finished();
    throw session.signal.reason;
  }

  async #sayFarewell(session: Session): Promise<void> {
    const { node, purpose } = this;
    await Promise.race([purpose.leave?.(), session.pause(FAREWELL_MS)]);
    for (let [least, shrankAt] = [Infinity, 0]; ; await session.pause(10)) {
      const left = await node.runtime.transact(() => purpose.unsentCount());
      if (left < least) [least, shrankAt] = [left, performance.now()];
      if (left === 0 || performance.now() - shrankAt > FAREWELL_MS) return;
    }
  }

  #explained(error: unknown): unknown {
    if (!(error instanceof AuthorizationError)) return error;
    const fix = "Check the login in its address, or `credentials` under [cluster]";
    return new ClusterError(`NATS at ${this.destination.shown} refuses this node. ${fix}.`, { cause: error });
  }

  #complain(failure: unknown): void {
    const reason = messageOf(failure).replace(/\.$/, "");
    if (reason === this.#lastComplaint) return;
    this.#lastComplaint = reason;
    this.node.log.warn(`no ${this.purpose.kind} pass through ${this.destination.shown}: ${reason}. ${CARRYING_ON}.`);
  }
}
