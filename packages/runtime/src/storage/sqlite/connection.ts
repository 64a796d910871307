/** One open database: how it is opened, and how its lock is waited for. */
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Database, Statement } from "better-sqlite3";
import { createSchema, needsSchema } from "./schema";

const LONGEST_PAUSE_MS = 25;

export class Connection {
  readonly #statements = new Map<string, Statement>();

  constructor(readonly database: Database) {}

  run(sql: string, ...parameters: unknown[]): void {
    this.#prepared(sql).run(...parameters);
  }

  /** The first column of the first row. */
  value<Column>(sql: string, ...parameters: unknown[]): Column | undefined {
    return this.#prepared(sql)
      .pluck()
      .get(...parameters) as Column | undefined;
  }

  column<Column>(sql: string, ...parameters: unknown[]): Column[] {
    return this.#prepared(sql)
      .pluck()
      .all(...parameters) as Column[];
  }

  rows<Row extends unknown[]>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepared(sql)
      .raw()
      .all(...parameters) as Row[];
  }

  records<Row extends object>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepared(sql).all(...parameters) as Row[];
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

export async function connect(path: string, patience: number): Promise<Connection> {
  // Loaded on first use: a program that stores nothing needs no native addon.
  const { default: Sqlite } = await import("better-sqlite3");
  let database: Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const opened = new Sqlite(path, { timeout: 0 });
    database = opened;
    await whenUnlocked(() => configure(opened), patience);
    return new Connection(opened);
  } catch (cause) {
    database?.close();
    throw new Error(`cannot open ${path}: ${reasonOf(cause)}`, { cause });
  }
}

function configure(database: Database): void {
  const isNew = needsSchema(database);
  database.pragma("journal_mode = WAL");
  // Not stored in the file, and a WAL database reopens at NORMAL, which can lose the last commits.
  database.pragma("synchronous = FULL");
  if (isNew) createSchema(database);
}

/** Retries while another process holds the lock. SQLite's own waiting would block the event loop. */
export async function whenUnlocked(attempt: () => void, patience: number): Promise<void> {
  const giveUpAt = performance.now() + patience;
  for (let pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return attempt();
    } catch (cause) {
      if (!codeOf(cause).startsWith("SQLITE_BUSY")) throw cause;
      if (performance.now() >= giveUpAt) {
        throw new Error(
          `another process has held the database for over ${patience / 1000} s. Try again when it is done`,
          { cause },
        );
      }
    }
    await setTimeout(pause);
  }
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

function reasonOf(error: unknown): string {
  const isDamaged = /^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error));
  const advice = isDamaged ? ". Restore it from a backup, or move it away to start with empty data" : "";
  return `${error instanceof Error ? error.message : error}${advice}`;
}
