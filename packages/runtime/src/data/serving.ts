/** How a server lets other processes know that it is using a project's data, and learns of the other servers. */
import type { Program } from "@soma/lang";
import { loadDriver } from "../storage/sqlite/connection";
import { serversFolder } from "../storage/sqlite/files";
import type { Lock } from "../storage/sqlite/locks";
import { liveServers, registerServer } from "../storage/sqlite/servers";
import { storageError } from "./access";
import { versionOf } from "./version";

export interface DataInUse extends Lock {
  /** The servers that were running another version of some of the program's cells, with those cells. */
  readonly otherVersions: readonly { readonly pid: number; readonly cells: readonly string[] }[];
}

/** Until it is released, or the process dies, nothing erases the program's data. Any number of servers may hold one. */
export async function markDataInUse(program: Program, directory: string): Promise<DataInUse> {
  const [driver, version] = [await loadDriver(), versionOf(program)];
  const cells = [...program.cells.values()].filter(({ kind }) => kind !== "test").map(({ name }) => name);
  try {
    // Before it looks, so that of two that start together, one at least sees the other.
    const { release } = registerServer(driver, directory, { pid: process.pid, version, cells });
    const otherVersions = liveServers(driver, directory)
      .filter((server) => server.version !== version)
      .map((server) => ({ pid: server.pid, cells: server.cells.filter((cell) => cells.includes(cell)) }))
      .filter((server) => server.cells.length > 0);
    return { release, otherVersions };
  } catch (cause) {
    throw storageError(cause, `cannot use ${serversFolder(directory)}: `);
  }
}
