/** Durable storage: one SQLite file, which several processes may share by taking turns. */
import { resolve } from "node:path";
import type { Address, RecordedTransition, RememberedReply, Storage, TextList, TextMap } from "../storage";
import { type Shape, SqliteList, SqliteMap } from "./collections";
import { type Connection, connect, DEFAULT_PATIENCE_MS, type Driver, loadDriver } from "./connection";
import { databaseFile, turnLockFile } from "./files";
import { eraseCell, markAudited } from "./maintenance";
import { OpenFiles } from "./open-files";
import { liveServers } from "./servers";
import { Turnstile } from "./turnstile";

export interface SqliteOptions {
  /** How long to wait for another process's transaction, in milliseconds. The default is two minutes. */
  readonly patience?: number;
}

/** Keeps data in `.soma_data/soma.db` under a project's folder. Nothing is created until something needs storing. */
export function sqlite(projectDirectory: string, { patience = DEFAULT_PATIENCE_MS }: SqliteOptions = {}): Storage {
  return new SqliteStorage(resolve(projectDirectory), patience);
}

export const COLLECTION = "SELECT id FROM collections WHERE cell = ? AND role = ? AND name = ? AND shape = ?";

/** More than are ever added at once, and few enough that the first request after a quiet day does not pay for all. */
const REPLIES_FORGOTTEN_AT_ONCE = 16;

export class SqliteStorage implements Storage {
  readonly backend = "sqlite";
  #driver: Driver | undefined;
  #turnstile: Turnstile | undefined;
  #files: OpenFiles | undefined;
  /** How many rows this connection had changed at its last commit. */
  #changes: number | undefined;

  constructor(
    private readonly directory: string,
    private readonly patience: number,
    private opened?: Connection,
  ) {}

  get inTransaction(): boolean {
    return this.opened?.database.inTransaction ?? false;
  }

  async begin(): Promise<void> {
    this.#driver ??= await loadDriver();
    this.opened ??= await connect(databaseFile(this.directory), this.patience);
    this.#turnstile ??= new Turnstile(this.#driver, turnLockFile(this.directory));
    this.#files?.assertInPlace();
    await this.#turnstile.pass(() => this.#connection.run("BEGIN IMMEDIATE"), this.patience);
  }

  commit(): void {
    this.#files ??= new OpenFiles(databaseFile(this.directory));
    const changes = this.#connection.value<number>("SELECT total_changes()");
    if (changes !== this.#changes) this.#files.assertInPlace();
    this.#changes = changes;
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

  recordTransition(machine: Address, { id, from, to, at, cause }: RecordedTransition): void {
    const insert =
      "INSERT INTO transitions (collection, instance, source, target, at, cause) VALUES (?, ?, ?, ?, ?, ?)";
    this.#connection.run(insert, this.#collection(machine, "map"), id, from, to, Math.trunc(at), cause);
    // The migration may have been made for another version of the program than the one that was audited.
    if (cause !== "transition") markAudited(this.#connection, machine.cell, undefined);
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
    const oldest = `SELECT rowid FROM replies WHERE at < ? ORDER BY at LIMIT ${REPLIES_FORGOTTEN_AT_ONCE}`;
    this.#connection.run(`DELETE FROM replies WHERE rowid IN (${oldest})`, before);
  }

  clear(cell: string): void {
    // A server that starts after this look waits for the transaction, and so never sees the old data.
    if (this.#driver && liveServers(this.#driver, this.directory).length > 0) {
      throw new Error(`a server is using the data in ${this.directory}. Stop it before erasing the data`);
    }
    eraseCell(this.#connection, cell);
  }

  close(): void {
    this.opened?.database.close();
    this.#turnstile?.close();
    this.opened = undefined;
    this.#turnstile = undefined;
    this.#files = undefined;
    this.#changes = undefined;
  }

  get #connection(): Connection {
    if (!this.opened) throw new Error("the database is not open");
    return this.opened;
  }

  #collection({ cell, role, name }: Address, shape: Shape): number {
    const create = "INSERT INTO collections (cell, role, name, shape) VALUES (?, ?, ?, ?) RETURNING id";
    const idFrom = (sql: string): number | undefined => this.#connection.value(sql, cell, role, name, shape);
    return idFrom(COLLECTION) ?? (idFrom(create) as number);
  }
}
