/** Remembers, cell by cell, which program last found the data clean. */
import { connect, DEFAULT_PATIENCE_MS, loadDriver } from "./connection";
import { databaseFile, turnLockFile } from "./files";
import { FORGET_AUDIT } from "./sqlite";
import { Turnstile } from "./turnstile";

/** Without a program, the cells count as not audited. */
export async function markAudited(
  projectDirectory: string,
  cells: readonly string[],
  program: string | undefined,
): Promise<void> {
  const connection = await connect(databaseFile(projectDirectory), DEFAULT_PATIENCE_MS);
  const mark = connection.database.transaction(() => {
    for (const cell of cells) {
      if (program === undefined) connection.run(FORGET_AUDIT, cell);
      else connection.run("REPLACE INTO audits VALUES (?, ?)", cell, program);
    }
  });
  const turnstile = new Turnstile(await loadDriver(), turnLockFile(projectDirectory));
  try {
    await turnstile.pass(() => mark.immediate(), DEFAULT_PATIENCE_MS);
  } finally {
    turnstile.close();
    connection.database.close();
  }
}
