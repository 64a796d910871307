/**
 * Whether storage works, for a health check. A load balancer sends nothing else to a server that has failed one,
 * so the check itself must find out when the trouble is over.
 */
import { setTimeout } from "node:timers/promises";
import type { SomaError } from "../errors";
import type { Engine } from "./engine";

/** A trial may have to wait for the lock. After this long, the answer is what was known before it. */
const PATIENCE_MS = 250;

export class StorageCheck {
  /** The one that is under way. It never rejects. */
  trial: Promise<void> | undefined;

  constructor(private readonly engine: Engine) {}

  async fault(): Promise<SomaError | undefined> {
    const { transaction, scheduler } = this.engine;
    // A busy runtime meets a failure by itself.
    if (transaction.fault || scheduler.isIdle) {
      this.trial ??= this.#try();
      await Promise.race([this.trial, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
    }
    return transaction.fault;
  }

  async #try(): Promise<void> {
    const { transaction } = this.engine;
    const known = transaction.fault;
    // A full disk still commits an empty transaction. The write is a reply of no cell's, which has long expired.
    const write = (): void => {
      transaction.durable.rememberReply("", "", { fingerprint: "", reply: "", at: 0 });
      transaction.durable.forgetReplies(1);
    };
    const [{ status }] = await Promise.allSettled([this.engine.transact(() => known && transaction.write(write))]);
    if (status === "fulfilled" && transaction.fault === known) transaction.fault = undefined;
    this.trial = undefined;
  }
}
