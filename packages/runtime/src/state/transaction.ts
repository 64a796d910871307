/**
 * One transaction over both storages: the durable one, and the memory that holds slots which are not
 * `persistent`. Every storage call passes through here, which decides what its failure means.
 */
import { FatalError, isHostOverflow, raise, SomaError } from "../errors";
import { memory } from "../storage/memory";
import type { Storage } from "../storage/storage";

export class Transaction {
  readonly transient: Storage = memory();
  /** While a guard or an invariant runs, it says which: they decide on a change and may not make one. */
  judge: string | undefined;
  /** How many savepoints are open, and how many of them the storages know of. Most `try`s never write. */
  #open = 0;
  #made = 0;

  constructor(readonly durable: Storage) {}

  async begin(): Promise<void> {
    try {
      await this.durable.begin();
    } catch (error) {
      throw lost(error);
    }
    await this.transient.begin();
    this.#open = 0;
    this.#made = 0;
    this.judge = undefined;
  }

  /** Ends the transaction: committed if `finish` and the commit succeed, and otherwise rolled back. */
  commitAfter<Result>(finish: () => Result): Result {
    try {
      const result = finish();
      // Memory follows only once the disk has the writes.
      this.essential(() => this.durable.commit());
      this.transient.commit();
      return result;
    } catch (error) {
      this.rollback();
      throw error;
    }
  }

  rollback(): void {
    this.transient.rollback();
    this.essential(() => this.durable.rollback());
  }

  /** Opens a savepoint, which `release` or `undo` ends together with any opened after it. */
  mark(): number {
    return this.#open++;
  }

  release(mark: number): void {
    this.#end(mark, (storage) => storage.release());
  }

  undo(mark: number): void {
    this.#end(mark, (storage) => storage.undo());
  }

  /** For reads and transaction control. Carrying on after one fails could act on data that is not there. */
  essential<Result>(operation: () => Result): Result {
    try {
      return operation();
    } catch (error) {
      throw lost(error);
    }
  }

  /** A refused write can be caught, as long as the transaction survived it. */
  write(operation: () => void): void {
    this.assertWritable();
    for (; this.#made < this.#open; this.#made++) this.#onBoth((storage) => storage.savepoint());
    try {
      operation();
    } catch (error) {
      if (isHostOverflow(error) || !this.durable.inTransaction) throw lost(error);
      throw new SomaError("storage", `storage refused a write: ${messageOf(error)}`, { cause: error });
    }
  }

  assertWritable(): void {
    if (this.judge !== undefined) raise("type", `${this.judge} cannot change stored data`);
  }

  #end(mark: number, finish: (storage: Storage) => void): void {
    for (; this.#made > mark; this.#made--) this.#onBoth(finish);
    this.#open = Math.min(this.#open, mark);
  }

  #onBoth(operation: (storage: Storage) => void): void {
    this.essential(() => operation(this.durable));
    operation(this.transient);
  }
}

function lost(error: unknown): unknown {
  return isHostOverflow(error)
    ? error
    : new FatalError("storage", `storage failed: ${messageOf(error)}`, { cause: error });
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
