/**
 * One transaction over both storages: the durable one, and the memory that holds slots which are not
 * `persistent`. Every storage call passes through here, which decides what its failure means.
 */
import { isHostOverflow, raise, SomaError, StorageFailure } from "../errors";
import { memory } from "../storage/memory";
import type { Storage } from "../storage/storage";

export class Transaction {
  readonly transient: Storage = memory();
  /** While a guard or an invariant runs, it says which: they decide on a change and may not make one. */
  judge: string | undefined;
  /** The latest failure of storage, in any transaction. It stays until a `StorageCheck` finds that it has passed. */
  fault: SomaError | undefined;
  /** For each open savepoint, how many actions were waiting for the commit when it opened. */
  readonly #marks: number[] = [];
  /** How many of the open savepoints the storages know of. Most `try`s never write. */
  #made = 0;
  readonly #afterCommit: (() => void)[] = [];
  /** What ended this transaction. SQLite may have rolled it back, and would then commit each later write by itself. */
  #failure: StorageFailure | undefined;

  constructor(readonly durable: Storage) {}

  async begin(): Promise<void> {
    this.#failure = undefined;
    try {
      await this.durable.begin();
    } catch (error) {
      throw this.#lost(error);
    }
    await this.transient.begin();
    this.#marks.length = 0;
    this.#made = 0;
    this.#afterCommit.length = 0;
  }

  commit(): void {
    // Memory follows only once the disk has the writes.
    this.essential(() => this.durable.commit());
    this.transient.commit();
    // Apart from each other and from us, so that one that throws stops nothing else.
    for (const action of this.#afterCommit.splice(0)) queueMicrotask(action);
  }

  /** Rolls back after a failure. If that fails too, the first failure is the one to report, and `begin` will refuse. */
  abandon(): void {
    this.transient.rollback();
    try {
      this.durable.rollback();
    } catch {}
  }

  /** Dropped if the transaction, or a savepoint that is open now, is undone. */
  afterCommit(action: () => void): void {
    this.assertWritable();
    this.#afterCommit.push(action);
  }

  get depth(): number {
    return this.#marks.length;
  }

  /** Opens a savepoint, which `release` or `undo` ends together with any opened after it. */
  mark(): number {
    return this.#marks.push(this.#afterCommit.length) - 1;
  }

  /** Gives a task's next step the savepoints of the `try`s that it paused in. */
  reopen(depth: number): void {
    while (this.depth < depth) this.mark();
  }

  release(mark: number): void {
    this.#end(mark, (storage) => storage.release(mark));
  }

  undo(mark: number): void {
    this.#afterCommit.length = this.#marks[mark] ?? this.#afterCommit.length;
    this.#end(mark, (storage) => storage.undo(mark));
  }

  /** For reads and transaction control. Carrying on after one fails could act on data that is not there. */
  essential<Result>(operation: () => Result): Result {
    if (this.#failure) throw this.#failure;
    try {
      return operation();
    } catch (error) {
      throw this.#lost(error);
    }
  }

  /** A refused write can be caught, as long as the transaction survived it. */
  write(operation: () => void): void {
    this.assertWritable();
    if (this.#failure) throw this.#failure;
    for (; this.#made < this.depth; this.#made++) this.#onBoth((storage) => storage.savepoint(this.#made));
    try {
      operation();
    } catch (error) {
      if (isHostOverflow(error) || !this.durable.inTransaction) throw this.#lost(error);
      this.fault = new SomaError("storage", `storage refused a write: ${messageOf(error)}`, { cause: error });
      throw this.fault;
    }
  }

  assertWritable(): void {
    if (this.judge !== undefined) raise("type", `${this.judge} cannot change stored data`);
  }

  #end(mark: number, finish: (storage: Storage) => void): void {
    if (this.#made > mark) this.#onBoth(finish);
    this.#made = Math.min(this.#made, mark);
    this.#marks.length = Math.min(this.depth, mark);
  }

  #onBoth(operation: (storage: Storage) => void): void {
    this.essential(() => operation(this.durable));
    operation(this.transient);
  }

  #lost(error: unknown): unknown {
    if (isHostOverflow(error)) return error;
    this.#failure ??= new StorageFailure("storage", `storage failed: ${messageOf(error)}`, { cause: error });
    this.fault = this.#failure;
    return this.#failure;
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
