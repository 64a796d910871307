/** Deletes stored data that a program can no longer reach. It is named, since another program may be using it. */
import { existsSync } from "node:fs";
import type { Program } from "@soma/lang";
import { raise } from "../errors";
import { HOME_PREFIX } from "../replication/home";
import { assertValid } from "../runtime";
import type { StoredCollection } from "../storage/sqlite/collections";
import { type Connection, loadDriver } from "../storage/sqlite/connection";
import { databaseFile } from "../storage/sqlite/files";
import { collectionsOf, eraseCell, eraseCollection, maintain } from "../storage/sqlite/maintenance";
import { liveServers } from "../storage/sqlite/servers";
import type { Address } from "../storage/storage";
import { preview } from "../values/display";
import { storageError } from "./access";
import { strandingOf } from "./audit-layout";
import { versionOf } from "./version";

/** What a replicated slot keeps under its own name, beside its entries. */
const REPLICA_ROLES: ReadonlySet<Address["role"]> = new Set(["versions", "outbox", "digest"]);

/** `name` is `Cell.slot`, `Cell.machine` or `Cell`. Gives how many entries and instances were deleted. */
export async function dropData(program: Program, directory: string, name: string): Promise<number> {
  assertValid(program);
  // No program declares a node's home, yet it is in use: it holds the node's id and its undelivered events.
  if (name.startsWith(HOME_PREFIX) || !existsSync(databaseFile(directory))) nothingStored(name);
  const [, cell = "", part] = /^([^.]*)(?:\.(.*))?$/s.exec(name) ?? [];
  const driver = await loadDriver();
  return maintain(directory, (connection) => {
    const erased = part === undefined ? dropCell(program, cell, connection) : dropPart(program, cell, part, connection);
    if (erased.length === 0) nothingStored(name);
    // A server that starts after this look waits for the transaction, and so never sees the old data.
    const user = liveServers(driver, directory).find(
      ({ version, cells }) => cells.includes(cell) && version !== versionOf(program),
    );
    if (user)
      raise("conflict", `process ${user.pid} serves a version of ${cell} that may use this data. Stop it first`);
    return erased.reduce((sum, { role, size }) => sum + (role === "slot" || role === "machine" ? size : 0), 0);
  }).catch((cause) => {
    throw storageError(cause);
  });
}

function dropCell({ cells }: Program, cell: string, connection: Connection): StoredCollection[] {
  if (cells.has(cell))
    raise("conflict", `the program still has the cell ${cell}. Name a slot or machine that it dropped`);
  const collections = collectionsOf(connection, cell);
  eraseCell(connection, cell);
  return collections;
}

function dropPart(program: Program, cell: string, part: string, connection: Connection): StoredCollection[] {
  const named = collectionsOf(connection, cell).filter(({ name }) => name === part);
  const stranded = named.filter((collection) => strandingOf(program, collection) !== undefined);
  if (stranded.length === 0 && named.some(({ role }) => role === "slot" || role === "machine")) {
    raise("conflict", `the program still has ${cell}.${part}. Only what it has dropped can be deleted`);
  }
  const wasMap = stranded.some(({ role, shape }) => role === "slot" && shape === "map");
  const erased = [...stranded, ...named.filter(({ role }) => wasMap && REPLICA_ROLES.has(role))];
  for (const collection of erased) eraseCollection(connection, collection);
  return erased;
}

function nothingStored(name: string): never {
  return raise(
    "not_found",
    `nothing is stored for '${preview(name)}'. \`soma data audit\` lists what has been dropped`,
  );
}
