/** Storage that lasts as long as the process. Each write logs its own undoing until the transaction commits. */
import { compareText } from "../values/text";
import type { Address, Storage, TextList, TextMap } from "./storage";

export function memory(): Storage {
  return new MemoryStorage();
}

/** Logs `undo` and then makes the change, in that order, so that a stack overflow between the two is harmless. */
type Change = (undo: () => void, apply: () => void) => void;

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

  savepoint(): void {
    this.#savepoints.push(this.#undoLog.length);
  }

  release(): void {
    this.#savepoints.pop();
  }

  undo(): void {
    this.#undoTo(this.#savepoints.at(-1) ?? 0);
    this.release();
  }

  map(address: Address): TextMap {
    return collectionAt(address, this.#maps, () => new MemoryMap(address.cell, this.#change));
  }

  list(address: Address): TextList {
    return collectionAt(address, this.#lists, () => new MemoryList(address.cell, this.#change));
  }

  /** History is for looking into stored data later, which memory does not allow. */
  recordTransition(): void {}

  clear(cell: string): void {
    for (const each of [...this.#maps.values(), ...this.#lists.values()]) if (each.cell === cell) each.clear();
  }

  close(): void {}

  readonly #change: Change = (undo, apply) => {
    this.#undoLog.push(undo);
    apply();
  };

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

class MemoryMap implements TextMap {
  readonly #entries = new Map<string, string>();

  constructor(
    readonly cell: string,
    private readonly change: Change,
  ) {}

  size(): number {
    return this.#entries.size;
  }

  get(key: string): string | undefined {
    return this.#entries.get(key);
  }

  keys(): string[] {
    return [...this.#entries.keys()].sort(compareText);
  }

  entries(): [string, string][] {
    return [...this.#entries].sort(([a], [b]) => compareText(a, b));
  }

  set(key: string, text: string | undefined): void {
    const put = (value: string | undefined) => (): unknown =>
      value === undefined ? this.#entries.delete(key) : this.#entries.set(key, value);
    this.change(put(this.get(key)), put(text));
  }

  delete(key: string): void {
    this.set(key, undefined);
  }

  clear(): void {
    for (const key of this.keys()) this.delete(key);
  }
}

class MemoryList implements TextList {
  readonly #items: string[] = [];

  constructor(
    readonly cell: string,
    private readonly change: Change,
  ) {}

  size(): number {
    return this.#items.length;
  }

  get(position: number): string {
    return this.#items[position] as string;
  }

  items(): string[] {
    return [...this.#items];
  }

  set(position: number, text: string): void {
    const put = (value: string) => (): unknown => this.#items.fill(value, position, position + 1);
    this.change(put(this.get(position)), put(text));
  }

  push(text: string): void {
    const size = this.size();
    this.change(
      () => this.#items.splice(size),
      () => this.#items.push(text),
    );
  }

  delete(position: number): void {
    const [size, old] = [this.size(), this.get(position)];
    this.change(
      () => this.size() < size && this.#items.splice(position, 0, old),
      // Taking from the front of a queue is common, and `shift` does it without moving the rest.
      () => (position === 0 ? this.#items.shift() : this.#items.splice(position, 1)),
    );
  }

  clear(): void {
    while (this.size() > 0) this.delete(this.size() - 1);
  }
}
