/**
 * A lock between processes that never expires by age: it breaks only when its owner is dead.
 *
 * The lock is a folder holding one file named after its owner. It is taken by renaming a prepared folder into
 * place, which fails while another owner's file is there. Breaking it removes the dead owner's file by name, so two
 * processes that break it at once cannot remove a lock that one of them has since taken.
 */
import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { hasCode, LedgerError } from "./errors";

const POLL_MS = 10;

export interface Lock {
  readonly folder: string;
  readonly waitMs: number;
}

export async function withLock<T>(lock: Lock, work: () => Promise<T>): Promise<T> {
  const owner = `${process.pid}@${thisHost()}@${randomUUID()}`;
  const deadline = Date.now() + lock.waitMs;
  while (!(await tryTake(lock, owner))) await untilFree(lock, deadline);
  try {
    return await work();
  } finally {
    await evict(lock, owner);
  }
}

/** Returns once no living process holds the lock. */
export async function untilFree(lock: Lock, deadline = Date.now() + lock.waitMs): Promise<void> {
  for (;;) {
    const [owner] = await readdir(lock.folder).catch((error: unknown) => ignore(error, "ENOENT"));
    if (owner === undefined || isDead(owner)) return evict(lock, owner);
    if (Date.now() >= deadline) {
      const [pid, host] = owner.split("@");
      const holder = `The ledger is locked by process ${pid} on ${host}.`;
      throw new LedgerError("locked", `${holder} If that process is gone, remove ${lock.folder}.`);
    }
    await pause(POLL_MS);
  }
}

async function tryTake(lock: Lock, owner: string): Promise<boolean> {
  const prepared = `${lock.folder}.${randomUUID()}`;
  await mkdir(prepared);
  try {
    await writeFile(join(prepared, owner), "");
    await rename(prepared, lock.folder);
    return true;
  } catch (error) {
    await rm(prepared, { recursive: true });
    // Windows reports a folder in the way as EPERM.
    ignore(error, "ENOTEMPTY", "EEXIST", ...(process.platform === "win32" ? ["EPERM"] : []));
    return false;
  }
}

async function evict(lock: Lock, owner: string | undefined): Promise<void> {
  if (owner !== undefined) await rm(join(lock.folder, owner), { force: true });
  await rmdir(lock.folder).catch((error: unknown) => ignore(error, "ENOENT", "ENOTEMPTY", "EEXIST"));
}

/** A process on another host may be alive for all that we can tell. */
function isDead(owner: string): boolean {
  const [pid, host] = owner.split("@");
  if (host !== thisHost()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}

function thisHost(): string {
  return encodeURIComponent(hostname());
}

function ignore(error: unknown, ...codes: string[]): never[] {
  if (hasCode(error, ...codes)) return [];
  throw error;
}
