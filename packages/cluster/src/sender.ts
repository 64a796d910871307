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
const SATURATED = 0.8;
const REST = 10;

/** Another process on the same data, such as `soma run`, cannot wake this one. */
const LOOKS_PER_BEAT = 4;

export function startSending<Item extends Message>(session: Session, node: Node, outbox: Outbox<Item>): void {
  let [hasNews, wake] = [false, (): void => undefined];
  const rouse = (): void => {
    hasNews = true;
    wake();
  };
  let writes = 0;
  const unwatch = node.journal.watch(() => {
    writes++;
    rouse();
  });
  const looks = setInterval(rouse, node.beat / LOOKS_PER_BEAT);
  session.signal.addEventListener("abort", rouse);
  void session.spawn(async () => {
    try {
      while (!session.signal.aborted) {
        hasNews = false;
        await sendPass(session, node, outbox, () => writes);
        if (hasNews) continue;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } finally {
      unwatch();
      clearInterval(looks);
    }
  });
}

async function sendPass<Item extends Message>(
  session: Session,
  node: Node,
  outbox: Outbox<Item>,
  writes: () => number,
): Promise<void> {
  const waiting = outbox.pass();
  for (let sent: Item[] = []; ; ) {
    const [before, written, marking] = [performance.eventLoopUtilization(), writes(), sent];
    let cost = 0;
    sent = await node.runtime.transact(() => {
      const start = performance.now();
      if (marking.length > 0) outbox.markSent(marking);
      const batch = batchOf(waiting);
      cost = performance.now() - start;
      return batch;
    });
    if (sent.length === 0) return;
    await publishAll(session, sent, (sequence) => outbox.onStored?.(sequence));
    // Requests come first in a process that has no time to spare. The outbox takes up the difference.
    const isSaturated = performance.eventLoopUtilization(before).utilization > SATURATED;
    if (isSaturated && writes() > written) await session.pause(Math.min(REST * cost, node.beat));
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
