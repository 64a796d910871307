/**
 * Notices that the database was deleted or replaced under a process that has it open. SQLite would go on committing
 * to the files that it holds, and nobody would find those writes again.
 */
import { realpathSync, statSync } from "node:fs";

const SUFFIXES = ["", "-wal", "-shm"];

export class OpenFiles {
  readonly #inodes: ReadonlyMap<string, number | undefined>;

  /** Call it in a transaction, when all three files exist. SQLite removes none while a connection is open. */
  constructor(databasePath: string) {
    const path = realpathSync(databasePath);
    this.#inodes = new Map(SUFFIXES.map((suffix) => [path + suffix, inodeOf(path + suffix)]));
  }

  assertInPlace(): void {
    for (const [path, inode] of this.#inodes) {
      if (inodeOf(path) === inode) continue;
      throw new Error(`${path} was deleted, moved or replaced while in use. Stop this process and start it again`);
    }
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}
