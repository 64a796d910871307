/** A consistent copy of the database, made while others go on writing. */
import { randomUUID } from "node:crypto";
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { raise } from "../errors";
import { databaseFile } from "../storage/sqlite/files";
import { reading, storageError } from "./access";

/** Gives the copy's size in bytes. A file at `path` is always a whole copy, and is never replaced. */
export async function backUpData(directory: string, path: string): Promise<number> {
  const source = databaseFile(directory);
  if (!existsSync(source)) raise("not_found", `there is nothing to back up: ${source} does not exist`);
  if (existsSync(path)) raise("conflict", `${path} exists, and a backup replaces nothing. Name a new file`);
  return reading(directory, (reader) => {
    reader.assertIntact();
    try {
      writeWhole(resolve(path), (partial) => reader.copyTo(partial));
      return statSync(path).size;
    } catch (cause) {
      throw storageError(cause, `cannot write ${path}: `);
    }
  });
}

function writeWhole(path: string, write: (partial: string) => void): void {
  const partial = `${path}.${randomUUID()}.partial`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    write(partial);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
  const folder = openSync(dirname(path), "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
