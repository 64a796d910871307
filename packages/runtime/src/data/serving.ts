/** How a server lets other processes know that it is using a project's data. */
import { serversLockFile } from "../storage/sqlite/files";
import { type Lock, sharedLock } from "../storage/sqlite/locks";
import { storageError } from "./access";

/** Until it is released, or the process dies, `--fresh` refuses. Any number of servers may hold it. */
export async function markDataInUse(directory: string): Promise<Lock> {
  const path = serversLockFile(directory);
  return sharedLock(path).catch((cause) => {
    throw storageError(cause, `cannot lock ${path}: `);
  });
}
