/**
 * Locks between processes, each an open transaction on an empty SQLite file. The system frees one when its
 * process dies, however it dies, so none has to expire by age.
 */
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Database } from "better-sqlite3";
import { type Driver, isBusy } from "./connection";

/** Keep it reachable: a lock that is garbage-collected is released. */
export interface Lock {
  release(): void;
}

/** Without a journal in memory, beginning to write would leave a file beside the lock's. */
const EXCLUSIVE = "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE";

/** Gives nothing if anyone else holds the file. */
export function tryLock(driver: Driver, path: string): Lock | undefined {
  try {
    return takeLock(driver, path);
  } catch (error) {
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export function isLocked(driver: Driver, path: string): boolean {
  if (!existsSync(path)) return false;
  const probe = tryLock(driver, path);
  probe?.release();
  return probe === undefined;
}

export function takeLock(Sqlite: Driver, path: string): Lock {
  mkdirSync(dirname(path), { recursive: true });
  const database: Database = new Sqlite(path, { timeout: 0 });
  try {
    database.exec(EXCLUSIVE);
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    throw error;
  }
}
