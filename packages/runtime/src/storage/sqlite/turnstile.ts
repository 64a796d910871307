/**
 * Makes processes take turns at the database. SQLite's lock has no queue, so a busy process would take it again before
 * a waiting one looked. Here whoever waits holds a second lock, which the last writer needs in order to start again.
 */
import type { Database, Statement } from "better-sqlite3";
import { type Driver, isBusy, LONGEST_PAUSE_MS, whenUnlocked } from "./connection";

/** Only fairness depends on the turnstile, so a process that is suspended in it is passed after this long. */
const COURTESY_MS = 2 * LONGEST_PAUSE_MS;

export class Turnstile {
  readonly #database: Database;
  readonly #enter: Statement;
  readonly #leave: Statement;

  constructor(Sqlite: Driver, path: string) {
    this.#database = new Sqlite(path, { timeout: 0 });
    this.#database.pragma("journal_mode = MEMORY");
    this.#enter = this.#database.prepare("BEGIN IMMEDIATE");
    this.#leave = this.#database.prepare("ROLLBACK");
  }

  /** Repeats `takeLock` until it does not find the database busy, letting a process that was waiting go first. */
  async pass(takeLock: () => void, patience: number): Promise<void> {
    const courteousUntil = performance.now() + COURTESY_MS;
    try {
      await whenUnlocked(() => {
        try {
          if (!this.#database.inTransaction) this.#enter.run();
        } catch (error) {
          if (isBusy(error) && performance.now() < courteousUntil) throw error;
        }
        takeLock();
      }, patience);
    } finally {
      if (this.#database.inTransaction) this.#leave.run();
    }
  }

  close(): void {
    this.#database.close();
  }
}
