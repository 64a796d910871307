/** Durable storage: one SQLite file, which several processes may share by taking turns. */
import { resolve } from "node:path";
import type { Address, RecordedTransition, RememberedReply, Storage, TextList, TextMap } from "../storage";
import { SqliteList, SqliteMap } from "./collections";
import { type Connection, connect, whenUnlocked } from "./connection";

export interface SqliteOptions {
  /** How long to wait for another process's transaction, in milliseconds. The default is two minutes. */
  readonly patience?: number;
}

/** Keeps data in `.soma_data/soma.db` under a project's folder. Nothing is created until something needs storing. */
export function sqlite(projectDirectory: string, { patience = 120_000 }: SqliteOptions = {}): Storage {
  return new SqliteStorage(resolve(projectDirectory, ".soma_data", "soma.db"), patience);
}

const COLLECTION = "SELECT id FROM collections WHERE cell = ? AND role = ? AND name = ? AND shape = ?";
const OF_CELL = "collection IN (SELECT id FROM collections WHERE cell = ?)";

class SqliteStorage implements Storage {
  readonly backend = "sqlite";
  #opened: Connection | undefined;

  constructor(
    private readonly path: string,
    private readonly patience: number,
  ) {}

  get inTransaction(): boolean {
    return this.#opened?.database.inTransaction ?? false;
  }

  async begin(): Promise<void> {
    this.#opened ??= await connect(this.path, this.patience);
    await whenUnlocked(() => this.#connection.run("BEGIN IMMEDIATE"), this.patience);
  }

  commit(): void {
    this.#connection.run("COMMIT");
  }

  rollback(): void {
    if (this.inTransaction) this.#connection.run("ROLLBACK");
  }

  savepoint(level: number): void {
    this.#connection.run(`SAVEPOINT level${level}`);
  }

  release(level: number): void {
    this.#connection.run(`RELEASE level${level}`);
  }

  undo(level: number): void {
    this.#connection.run(`ROLLBACK TO level${level}`);
    this.release(level);
  }

  map(address: Address): TextMap {
    return new SqliteMap(this.#connection, this.#collection(address, "map"));
  }

  list(address: Address): TextList {
    return new SqliteList(this.#connection, this.#collection(address, "list"));
  }

  recordTransition(machine: Address, { id, from, to, at }: RecordedTransition): void {
    const insert = "INSERT INTO transitions (collection, instance, source, target, at) VALUES (?, ?, ?, ?, ?)";
    this.#connection.run(insert, this.#collection(machine, "map"), id, from, to, Math.trunc(at));
  }

  recallReply(scope: string, key: string): RememberedReply | undefined {
    const select = "SELECT fingerprint, reply, at FROM replies WHERE cell = ? AND key = ?";
    return this.#connection.records<RememberedReply>(select, scope, key)[0];
  }

  rememberReply(scope: string, key: string, { fingerprint, reply, at }: RememberedReply): void {
    const replace = "REPLACE INTO replies (cell, key, fingerprint, at, reply) VALUES (?, ?, ?, ?, ?)";
    this.#connection.run(replace, scope, key, fingerprint, Math.trunc(at), reply);
  }

  forgetReplies(before: number): void {
    this.#connection.run("DELETE FROM replies WHERE at < ?", before);
  }

  /** The rows of `collections` stay, since other processes hold their ids. */
  clear(cell: string): void {
    this.#connection.run(`DELETE FROM entries WHERE ${OF_CELL}`, cell);
    this.#connection.run(`DELETE FROM items WHERE ${OF_CELL}`, cell);
    this.#connection.run(`DELETE FROM transitions WHERE ${OF_CELL}`, cell);
    this.#connection.run("DELETE FROM replies WHERE cell = ?", cell);
  }

  close(): void {
    this.#opened?.database.close();
    this.#opened = undefined;
  }

  get #connection(): Connection {
    if (!this.#opened) throw new Error("the database is not open");
    return this.#opened;
  }

  #collection({ cell, role, name }: Address, shape: "map" | "list"): number {
    const create = "INSERT INTO collections (cell, role, name, shape) VALUES (?, ?, ?, ?) RETURNING id";
    const idFrom = (sql: string): number | undefined => this.#connection.value(sql, cell, role, name, shape);
    return idFrom(COLLECTION) ?? (idFrom(create) as number);
  }
}
