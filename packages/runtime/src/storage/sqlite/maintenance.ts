/** Changes to a database that are no program's doing: the marks of audits, and erasing. */
import type { StoredCollection } from "./collections";
import { type Connection, connect, DEFAULT_PATIENCE_MS, loadDriver } from "./connection";
import { databaseFile, turnLockFile } from "./files";
import { Turnstile } from "./turnstile";

/** Runs the change as one transaction, on a connection of its own and in turn with other processes. */
export async function maintain<Result>(
  projectDirectory: string,
  change: (connection: Connection) => Result,
): Promise<Result> {
  const connection = await connect(databaseFile(projectDirectory), DEFAULT_PATIENCE_MS);
  const turnstile = new Turnstile(await loadDriver(), turnLockFile(projectDirectory));
  try {
    await turnstile.pass(() => connection.run("BEGIN IMMEDIATE"), DEFAULT_PATIENCE_MS);
    const result = change(connection);
    connection.run("COMMIT");
    return result;
  } finally {
    turnstile.close();
    // It rolls back what has not committed.
    connection.database.close();
  }
}

/** Remembers which program last found the cell's data clean. Without one, the cell counts as not audited. */
export function markAudited(connection: Connection, cell: string, program: string | undefined): void {
  if (program === undefined) connection.run("DELETE FROM audits WHERE cell = ?", cell);
  else connection.run("REPLACE INTO audits VALUES (?, ?)", cell, program);
}

export function collectionsOf(connection: Connection, cell: string): StoredCollection[] {
  return connection.records("SELECT * FROM collections WHERE cell = ?", cell);
}

export function eraseCell(connection: Connection, cell: string): void {
  for (const collection of collectionsOf(connection, cell)) eraseCollection(connection, collection);
  connection.run("DELETE FROM replies WHERE cell = ?", cell);
}

/** Its row in `collections` stays, since other processes hold the id. */
export function eraseCollection(connection: Connection, { id, cell }: StoredCollection): void {
  for (const table of ["entries", "items", "transitions"]) {
    connection.run(`DELETE FROM ${table} WHERE collection = ?`, id);
  }
  markAudited(connection, cell, undefined);
}
