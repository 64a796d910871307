/**
 * Locks between processes, each an open transaction on an empty SQLite file. The system frees one when its
 * process dies, however it dies, so none has to expire by age.
 */
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Database } from "better-sqlite3";
import { DEFAULT_PATIENCE_MS, type Driver, isBusy, loadDriver, whenUnlocked } from "./connection";

/** Keep it reachable: a lock that is garbage-collected is released. */
export interface Lock {
  release(): void;
}

/** Without a journal in memory, beginning to write would leave a file beside the lock's. */
const EXCLUSIVE = "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE";
const SHARED = "BEGIN; SELECT count(*) FROM sqlite_schema";

/** Gives nothing if anyone else holds the file, in either way. */
export function tryExclusiveLock(driver: Driver, path: string): Lock | undefined {
  try {
    return lock(driver, path, EXCLUSIVE);
  } catch (error) {
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export async function sharedLock(path: string): Promise<Lock> {
  const driver = await loadDriver();
  return whenUnlocked(() => lock(driver, path, SHARED), DEFAULT_PATIENCE_MS);
}

export function isLocked(driver: Driver, path: string): boolean {
  if (!existsSync(path)) return false;
  const probe = tryExclusiveLock(driver, path);
  probe?.release();
  return probe === undefined;
}

function lock(Sqlite: Driver, path: string, sql: string): Lock {
  mkdirSync(dirname(path), { recursive: true });
  const database: Database = new Sqlite(path, { timeout: 0 });
  try {
    database.exec(sql);
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    throw error;
  }
}
