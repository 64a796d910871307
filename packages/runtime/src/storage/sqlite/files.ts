/** What lies in a project's `.soma_data` folder. */
import { resolve } from "node:path";

const FOLDER = ".soma_data";

export function databaseFile(projectDirectory: string): string {
  return resolve(projectDirectory, FOLDER, "soma.db");
}

/** Every server that uses the database has a lock and a note in it. */
export function serversFolder(projectDirectory: string): string {
  return resolve(projectDirectory, FOLDER, "servers");
}

/** The process that is next to write holds the lock on it. */
export function turnLockFile(projectDirectory: string): string {
  return resolve(projectDirectory, FOLDER, "turn.lock");
}

/** The process that runs a program's ticks holds the exclusive lock on it. */
export function ticksLockFile(projectDirectory: string, programId: string): string {
  return resolve(projectDirectory, FOLDER, `ticks-${programId}.lock`);
}
