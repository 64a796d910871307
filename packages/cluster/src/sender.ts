/** Empties an outbox into a stream. Nothing leaves it before NATS has acknowledged it. */
import type { Node } from "./node";
import { type Message, publishAll } from "./publish";
import type { Session } from "./session";

/** It is read and marked within `transact`, which gives nothing out before it has committed. */
export interface Outbox<Item extends Message> {
  /** Goes once through what is waiting. It is carried on over several transactions. */
  pass(): Iterator<Item>;
  markSent(items: readonly Item[]): void;
  /** Hears the place in the stream of each message that was stored. */
  onStored?(sequence: number): void;
}

const BATCH_MESSAGES = 500;
const BATCH_BYTES = 2 ** 22;

/** While writes keep the event loop this busy, the sender rests that many times as long as it held the lock. */
const SATURATED = 0.6;
const REST = 20;
const REST_SLICE_MS = 50;

/** Another process on the same data, such as `soma run`, cannot wake this one. */
const LOOKS_PER_BEAT = 4;

export function startSending<Item extends Message>(session: Session, node: Node, outbox: Outbox<Item>): void {
  void session.spawn(() => new Sender(session, node, outbox).run());
}

class Sender<Item extends Message> {
  /** How many things this process has put in the outbox. */
  #additions = 0;
  #wake: (() => void) | undefined;

  constructor(
    private readonly session: Session,
    private readonly node: Node,
    private readonly outbox: Outbox<Item>,
  ) {}

  async run(): Promise<void> {
    const { session, node } = this;
    const looks = setInterval(() => this.#wake?.(), node.beat / LOOKS_PER_BEAT);
    const unwatch = node.journal.watch(() => {
      this.#additions++;
      this.#wake?.();
    });
    session.signal.addEventListener("abort", () => this.#wake?.());
    try {
      while (!session.signal.aborted) {
        const additions = this.#additions;
        await this.#sendPass();
        if (this.#additions === additions) await this.#news();
      }
    } finally {
      unwatch();
      clearInterval(looks);
    }
  }

  #news(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  async #sendPass(): Promise<void> {
    const { session, node, outbox } = this;
    const waiting = outbox.pass();
    const turn = (sent: readonly Item[]): { batch: Item[]; cost: number } => {
      const start = performance.now();
      if (sent.length > 0) outbox.markSent(sent);
      return { batch: batchOf(waiting), cost: performance.now() - start };
    };
    for (let sent: Item[] = []; ; ) {
      const [before, additions] = [performance.eventLoopUtilization(), this.#additions];
      const { batch, cost } = await node.runtime.transact(() => turn(sent));
      if (batch.length === 0) return;
      await publishAll(session, batch, (sequence) => outbox.onStored?.(sequence));
      sent = batch;
      if (performance.eventLoopUtilization(before).utilization > SATURATED) await this.#rest(REST * cost, additions);
    }
  }

  /** Requests come first in a process that has no time to spare. It ends early when the writes ease. */
  async #rest(milliseconds: number, additions: number): Promise<void> {
    for (let [left, seen] = [milliseconds, additions]; left > 0 && this.#additions > seen; left -= REST_SLICE_MS) {
      seen = this.#additions;
      const before = performance.eventLoopUtilization();
      await this.session.pause(Math.min(left, REST_SLICE_MS));
      if (performance.eventLoopUtilization(before).utilization <= SATURATED) return;
    }
  }
}

function batchOf<Item extends Message>(waiting: Iterator<Item>): Item[] {
  const batch: Item[] = [];
  for (let bytes = 0; batch.length < BATCH_MESSAGES && bytes < BATCH_BYTES; ) {
    const next = waiting.next();
    if (next.done) break;
    batch.push(next.value);
    bytes += next.value.data.length;
  }
  return batch;
}
