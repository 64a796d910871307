/** Empties an outbox into a stream. Nothing leaves it before NATS has acknowledged it. */
import { CARRYING_ON } from "./errors";
import type { Node } from "./node";
import { type Message, publishAll } from "./publish";
import type { Session } from "./session";

/** It is read and marked within `transact`, which gives nothing out before it has committed. */
export interface Outbox<Item extends Message> {
  /** The name of the stream that it goes to. */
  readonly stream: string;
  /** Goes once through what is waiting. It is carried on over several transactions. */
  pass(): Iterator<Item>;
  markSent(items: readonly Item[]): void;
}

const BATCH_MESSAGES = 1000;
const BATCH_BYTES = 2 ** 22;

/** A lone write leaves at once. After many, the sender lets more gather, since each costs less in a large batch. */
const GATHER_MS_PER_MESSAGE = 1;
const LONGEST_GATHER_MS = 100;

/** Another process on the same data, such as `soma run`, cannot wake this one. */
const LOOKS_PER_BEAT = 4;

const COMPLAINT_MS = 60_000;

export function startSending<Item extends Message>(session: Session, node: Node, outbox: Outbox<Item>): void {
  void session.spawn(() => new Sender(session, node, outbox).run());
}

class Sender<Item extends Message> {
  /** Whether this process has added to the outbox since the pass began. */
  #hasNews = false;
  /** It doubles with each success, so that a slow link or a nearly full stream still takes something. */
  #batchSize = 1;
  #complainedAt: number | undefined;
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
      this.#hasNews = true;
      this.#wake?.();
    });
    session.signal.addEventListener("abort", () => this.#wake?.());
    try {
      while (!session.signal.aborted) {
        this.#hasNews = false;
        const count = await this.#sendPass();
        if (count > 1) await session.pause(Math.min(count * GATHER_MS_PER_MESSAGE, LONGEST_GATHER_MS));
        if (!this.#hasNews) await this.#news();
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

  /** Gives how many messages it sent. */
  async #sendPass(): Promise<number> {
    const { session, node, outbox } = this;
    const waiting = outbox.pass();
    let count = 0;
    for (let sent: Item[] = []; ; count += sent.length) {
      const batch = await node.runtime.transact(() => {
        if (sent.length > 0) outbox.markSent(sent);
        return batchOf(waiting, this.#batchSize);
      });
      if (batch.length === 0) return count;
      const refusal = await publishAll(session, batch);
      if (refusal !== undefined) return this.#backOff(refusal).then(() => count);
      this.#batchSize = Math.min(2 * this.#batchSize, BATCH_MESSAGES);
      sent = batch;
    }
  }

  /** The session stays, so that the node goes on reading. */
  async #backOff(refusal: string): Promise<void> {
    const { session, node, outbox } = this;
    if (this.#complainedAt === undefined || performance.now() - this.#complainedAt > COMPLAINT_MS) {
      this.#complainedAt = performance.now();
      node.log.warn(`the stream ${outbox.stream} takes no more: ${refusal}. ${CARRYING_ON}.`);
    }
    this.#batchSize = 1;
    await session.pause(node.beat);
  }
}

function batchOf<Item extends Message>(waiting: Iterator<Item>, size: number): Item[] {
  const batch: Item[] = [];
  for (let bytes = 0; batch.length < size && bytes < BATCH_BYTES; ) {
    const next = waiting.next();
    if (next.done) break;
    batch.push(next.value);
    bytes += next.value.data.length;
  }
  return batch;
}
