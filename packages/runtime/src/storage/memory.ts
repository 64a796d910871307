/** Storage that lasts as long as the process. Each write logs its own undoing until the transaction commits. */
import { type Change, MemoryList, MemoryMap } from "./memory-collections";
import { MemoryReplies } from "./memory-replies";
import type { Address, RememberedReply, Storage, TextList, TextMap } from "./storage";

export function memory(): Storage {
  return new MemoryStorage();
}

class MemoryStorage implements Storage {
  readonly backend = "memory";
  inTransaction = false;
  readonly #maps = new Map<string, MemoryMap>();
  readonly #lists = new Map<string, MemoryList>();
  #undoLog: (() => void)[] = [];
  #savepoints: number[] = [];
  /** Runtimes that share this storage, waiting for their turn. */
  readonly #waiting: (() => void)[] = [];

  async begin(): Promise<void> {
    if (this.inTransaction) await new Promise<void>((resume) => this.#waiting.push(resume));
    this.inTransaction = true;
  }

  commit(): void {
    this.#undoLog = [];
    this.#savepoints = [];
    const next = this.#waiting.shift();
    this.inTransaction = next !== undefined;
    next?.();
  }

  rollback(): void {
    if (!this.inTransaction) return;
    this.#undoTo(0);
    this.commit();
  }

  savepoint(level: number): void {
    this.#savepoints[level] = this.#undoLog.length;
  }

  release(level: number): void {
    this.#savepoints.length = level;
  }

  undo(level: number): void {
    this.#undoTo(this.#savepoints[level] ?? 0);
    this.release(level);
  }

  map(address: Address): TextMap {
    return collectionAt(address, this.#maps, () => new MemoryMap(address.cell, this.#change));
  }

  list(address: Address): TextList {
    return collectionAt(address, this.#lists, () => new MemoryList(address.cell, this.#change));
  }

  /** History is for looking into stored data later, which memory does not allow. */
  recordTransition(): void {}

  recallReply(scope: string, key: string): RememberedReply | undefined {
    return this.#replies.recall(scope, key);
  }

  rememberReply(scope: string, key: string, reply: RememberedReply): void {
    this.#replies.remember(scope, key, reply);
  }

  forgetReplies(before: number): void {
    this.#replies.forget(before);
  }

  clear(cell: string): void {
    this.#replies.clear(cell);
    for (const each of [...this.#maps.values(), ...this.#lists.values()]) if (each.cell === cell) each.clear();
  }

  close(): void {}

  readonly #change: Change = (undo, apply) => {
    this.#undoLog.push(undo);
    apply();
  };

  readonly #replies = new MemoryReplies(this.#change);

  #undoTo(length: number): void {
    while (this.#undoLog.length > length) {
      this.#undoLog.at(-1)?.();
      this.#undoLog.pop();
    }
  }
}

function collectionAt<Collection>(
  address: Address,
  known: Map<string, Collection>,
  create: () => Collection,
): Collection {
  const key = JSON.stringify([address.cell, address.role, address.name]);
  const collection = known.get(key) ?? create();
  known.set(key, collection);
  return collection;
}
