/**
 * Which servers are using a project's data. Each holds the lock on a file of its own, and only then writes a note
 * beside it. So a note whose lock is free is that of a server which has died.
 */
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Driver } from "./connection";
import { serversFolder } from "./files";
import { isLocked, type Lock, takeLock } from "./locks";

export interface ServerNote {
  readonly pid: number;
  /** The fingerprint of its program. */
  readonly version: string;
  readonly cells: readonly string[];
}

export function registerServer(driver: Driver, projectDirectory: string, note: ServerNote): Lock {
  const stem = join(serversFolder(projectDirectory), randomUUID());
  const lock = takeLock(driver, `${stem}.lock`);
  writeFileSync(`${stem}.partial`, JSON.stringify(note));
  renameSync(`${stem}.partial`, `${stem}.json`);
  return {
    release() {
      lock.release();
      removeFiles(stem);
    },
  };
}

/** It also clears away what the dead ones have left. */
export function liveServers(driver: Driver, projectDirectory: string): ServerNote[] {
  const folder = serversFolder(projectDirectory);
  const notes = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return notes.flatMap((name) => {
    const stem = join(folder, name.slice(0, -".json".length));
    if (isLocked(driver, `${stem}.lock`)) return noteAt(`${stem}.json`);
    removeFiles(stem);
    return [];
  });
}

/** None if the server has just stopped. */
function noteAt(path: string): ServerNote[] {
  try {
    return [JSON.parse(readFileSync(path, "utf8"))];
  } catch (error) {
    if (existsSync(path)) throw error;
    return [];
  }
}

function removeFiles(stem: string): void {
  for (const suffix of [".json", ".lock"]) rmSync(stem + suffix, { force: true });
}
