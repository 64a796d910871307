/** Remembered replies in memory. Forgetting costs no more than what it forgets. */
import type { Change } from "./memory-collections";
import type { RememberedReply } from "./storage";

interface Entry {
  readonly scope: string;
  readonly address: string;
  readonly reply: RememberedReply;
}

export class MemoryReplies {
  readonly #entries = new Map<string, Entry>();
  /** Oldest first. It may still hold entries that were replaced or undone, which `forget` passes over. */
  readonly #byAge: Entry[] = [];

  constructor(private readonly change: Change) {}

  recall(scope: string, key: string): RememberedReply | undefined {
    return this.#entries.get(JSON.stringify([scope, key]))?.reply;
  }

  remember(scope: string, key: string, { fingerprint, reply, at }: RememberedReply): void {
    const address = JSON.stringify([scope, key]);
    this.#replace(address, { scope, address, reply: { fingerprint, reply, at: Math.trunc(at) } });
  }

  forget(before: number): void {
    const firstKept = this.#byAge.findIndex(({ reply }) => reply.at >= before);
    const expired = this.#byAge.slice(0, firstKept < 0 ? undefined : firstKept);
    for (const entry of expired) {
      if (this.#entries.get(entry.address) === entry) this.#replace(entry.address, undefined);
    }
    this.#byAge.splice(0, expired.length);
  }

  clear(scope: string): void {
    for (const entry of [...this.#entries.values()]) if (entry.scope === scope) this.#replace(entry.address, undefined);
  }

  #replace(address: string, entry: Entry | undefined): void {
    const old = this.#entries.get(address);
    this.change(
      () => this.#put(address, old),
      () => this.#put(address, entry),
    );
  }

  #put(address: string, entry: Entry | undefined): void {
    if (!entry) {
      this.#entries.delete(address);
      return;
    }
    this.#byAge.splice(this.#byAge.findLastIndex(({ reply }) => reply.at <= entry.reply.at) + 1, 0, entry);
    this.#entries.set(address, entry);
  }
}
