/**
 * The program's lock. Work runs one piece at a time, in the order given, each piece in a savepoint of its own.
 * Pieces that are ready together share one transaction, and so one sync. Nobody learns how a piece ended, not even
 * that it failed, before that transaction has committed: it may have read what an earlier piece wrote.
 */
import { setImmediate } from "node:timers/promises";
import { StorageFailure } from "../errors";
import type { Transaction } from "../state/transaction";
import { Queue } from "./queue";

interface Turn {
  readonly isAlone: boolean;
  readonly work: () => unknown;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
}

/** A group takes no more work after this long, so that its first member is not kept waiting by a long queue. */
const GROUP_MS = 10;

export class Scheduler {
  readonly #queue = new Queue<Turn>();
  #isRunning = false;

  constructor(private readonly transaction: Transaction) {}

  get waiting(): number {
    return this.#queue.size;
  }

  get isIdle(): boolean {
    return !this.#isRunning;
  }

  /** For work that neither waits nor touches the outside world. If it throws, what it wrote is undone. */
  share<Result>(work: () => Result): Promise<Result> {
    return this.#enqueue(work, false);
  }

  /** Starts only when all earlier work has committed, so that it never acts on a write that a crash could take back. */
  alone<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.#enqueue(work, true);
  }

  #enqueue<Result>(work: () => unknown, isAlone: boolean): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ isAlone, work, resolve, reject });
      if (!this.#isRunning) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#isRunning = true;
    while (this.#queue.size > 0) {
      // Lets the event loop send replies, and read the requests that will make up the next group.
      await setImmediate();
      if (await this.#begin()) await this.#runGroup();
    }
    this.#isRunning = false;
  }

  /** All who were already waiting have waited as long as the attempt took, so its failure is theirs. */
  async #begin(): Promise<boolean> {
    const { size } = this.#queue;
    try {
      await this.transaction.begin();
      return true;
    } catch (error) {
      for (let count = 0; count < size; count++) this.#queue.shift().reject(error);
      return false;
    }
  }

  async #runGroup(): Promise<void> {
    const members: Turn[] = [];
    const endings: (() => void)[] = [];
    try {
      for (const turn of this.#nextGroup()) {
        members.push(turn);
        const mark = this.transaction.mark();
        try {
          const result = turn.isAlone ? await turn.work() : turn.work();
          this.transaction.release(mark);
          endings.push(() => turn.resolve(result as never));
        } catch (error) {
          if (error instanceof StorageFailure) throw error;
          this.transaction.undo(mark);
          endings.push(() => turn.reject(error));
        }
      }
      this.transaction.commit();
      for (const end of endings) end();
    } catch (error) {
      this.transaction.abandon();
      for (const turn of members) turn.reject(error);
    }
  }

  *#nextGroup(): Generator<Turn> {
    const closesAt = performance.now() + GROUP_MS;
    const first = this.#queue.shift();
    yield first;
    if (first.isAlone) return;
    while (this.#queue.first?.isAlone === false && performance.now() <= closesAt) yield this.#queue.shift();
  }
}
