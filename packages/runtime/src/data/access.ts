/** What the operations on a project's stored data share. */
import { SomaError } from "../errors";
import { reasonOf } from "../storage/sqlite/connection";
import { databaseFile } from "../storage/sqlite/files";
import { SqliteReader } from "../storage/sqlite/reader";

export async function openReader(directory: string): Promise<SqliteReader> {
  try {
    return await SqliteReader.open(directory);
  } catch (cause) {
    throw storageError(cause);
  }
}

/** Whatever fails becomes a `SomaError`. */
export async function reading<Result>(
  directory: string,
  look: (reader: SqliteReader) => Result | Promise<Result>,
): Promise<Result> {
  const reader = await openReader(directory);
  try {
    return await look(reader);
  } catch (cause) {
    throw storageError(cause, `cannot use ${databaseFile(directory)}: `);
  } finally {
    reader.close();
  }
}

export function storageError(cause: unknown, context = ""): SomaError {
  return cause instanceof SomaError ? cause : new SomaError("storage", context + reasonOf(cause), { cause });
}
