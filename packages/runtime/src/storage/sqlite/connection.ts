/** One open database: how it is opened, and how its lock is waited for. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import type { Database, Statement } from "better-sqlite3";
import { SomaError } from "../../errors";
import { createSchema, needsSchema } from "./schema";

export const LONGEST_PAUSE_MS = 25;

/** A pause is this share of the wait so far: a short turn is followed at once, and a long one costs little. */
const PAUSE_SHARE = 1 / 32;

/** The log grows while a long read, such as a backup, lasts. Afterwards it is cut back to this. */
const KEPT_LOG_BYTES = 64 * 2 ** 20;

export const DEFAULT_PATIENCE_MS = 120_000;

export const RECOVERY_ADVICE = "Restore it from a backup, or move it away to start with empty data";

const NO_DRIVER =
  "stored data needs the package better-sqlite3, which is missing or not built. " +
  "Install Soma again under this version of Node, with optional dependencies and their install scripts. " +
  "Where there is no prebuilt binary, that takes Python, make and a C++ compiler";

export type Driver = typeof Sqlite;

export class Connection {
  readonly #statements = new Map<string, Statement>();
  /** Those that give only their first column. */
  readonly #plucking = new Map<string, Statement>();

  constructor(readonly database: Database) {}

  run(sql: string, ...parameters: unknown[]): void {
    this.#prepared(sql).run(...parameters);
  }

  /** The first column of the first row. */
  value<Column>(sql: string, ...parameters: unknown[]): Column | undefined {
    return this.#plucked(sql).get(...parameters) as Column | undefined;
  }

  column<Column>(sql: string, ...parameters: unknown[]): Column[] {
    return this.#plucked(sql).all(...parameters) as Column[];
  }

  rows<Row extends unknown[]>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepared(sql)
      .raw()
      .all(...parameters) as Row[];
  }

  records<Row extends object>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepared(sql).all(...parameters) as Row[];
  }

  /** One row at a time, so that memory stays flat. Other reads may be made meanwhile. */
  stream<Row extends object>(sql: string, ...parameters: unknown[]): IterableIterator<Row> {
    return this.database.prepare(sql).iterate(...parameters) as IterableIterator<Row>;
  }

  #prepared(sql: string): Statement {
    return this.#statements.get(sql) ?? keep(this.#statements, sql, this.database.prepare(sql));
  }

  #plucked(sql: string): Statement {
    return this.#plucking.get(sql) ?? keep(this.#plucking, sql, this.database.prepare(sql).pluck());
  }
}

function keep(statements: Map<string, Statement>, sql: string, statement: Statement): Statement {
  statements.set(sql, statement);
  return statement;
}

/** Loaded on first use: a program that stores nothing needs no native addon. */
export async function loadDriver(): Promise<Driver> {
  try {
    const { default: Sqlite } = await import("better-sqlite3");
    // Only this loads the addon, which an install may have left unbuilt, or built for another Node.
    new Sqlite(":memory:").close();
    return Sqlite;
  } catch (cause) {
    throw new SomaError("storage", NO_DRIVER, { cause });
  }
}

export function connect(path: string, patience: number): Promise<Connection> {
  return open(path, { readonly: false }, configure, patience);
}

/** It neither creates nor changes the file. A database that does not exist yet reads as an empty one. */
export async function connectToRead(path: string): Promise<Connection> {
  if (existsSync(path)) {
    const connection = await open(path, { readonly: true }, needsSchema, DEFAULT_PATIENCE_MS);
    if (!needsSchema(connection.database)) return connection;
    connection.database.close();
  }
  const empty = new (await loadDriver())(":memory:");
  createSchema(empty);
  return new Connection(empty);
}

async function open(
  path: string,
  { readonly }: { readonly readonly: boolean },
  prepare: (database: Database) => void,
  patience: number,
): Promise<Connection> {
  const Sqlite = await loadDriver();
  let database: Database | undefined;
  try {
    if (!readonly) makeDataFolder(dirname(path));
    const opened = new Sqlite(path, { readonly, timeout: 0 });
    database = opened;
    await whenUnlocked(() => prepare(opened), patience);
    return new Connection(opened);
  } catch (cause) {
    database?.close();
    throw new Error(`cannot open ${path}: ${reasonOf(cause)}`, { cause });
  }
}

/** The folder ignores itself, so that `git add --all` commits nobody's data. */
function makeDataFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const ignoreFile = join(folder, ".gitignore");
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "*\n");
}

function configure(database: Database): void {
  const isNew = needsSchema(database);
  database.pragma("journal_mode = WAL");
  // Not stored in the file, and a WAL database reopens at NORMAL, which can lose the last commits.
  database.pragma("synchronous = FULL");
  // On macOS a plain sync stops at the drive's cache.
  database.pragma("fullfsync = ON");
  database.pragma(`journal_size_limit = ${KEPT_LOG_BYTES}`);
  if (isNew) createSchema(database);
}

/** Retries while another process holds the lock. SQLite's own waiting would block the event loop. */
export async function whenUnlocked<Result>(attempt: () => Result, patience: number): Promise<Result> {
  const start = performance.now();
  for (;;) {
    try {
      return attempt();
    } catch (cause) {
      if (!isBusy(cause)) throw cause;
      if (performance.now() - start >= patience) {
        throw new Error(
          `another process has held the database for over ${patience / 1000} s. Try again when it is done`,
          { cause },
        );
      }
    }
    await setTimeout(Math.min(Math.ceil(PAUSE_SHARE * (performance.now() - start)), LONGEST_PAUSE_MS));
  }
}

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith("SQLITE_BUSY");
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

export function reasonOf(error: unknown): string {
  const isDamaged = /^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error));
  const advice = isDamaged ? `. ${RECOVERY_ADVICE}` : "";
  return `${error instanceof Error ? error.message : error}${advice}`;
}
