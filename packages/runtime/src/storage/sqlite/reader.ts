/** Looks at a database through a read-only connection of its own, which neither waits for a writer nor delays one. */
import { memory } from "../memory";
import type { Address, RecordedTransition, Storage, TextList, TextMap } from "../storage";
import type { Shape, StoredCollection } from "./collections";
import { type Connection, connectToRead, RECOVERY_ADVICE } from "./connection";
import { databaseFile } from "./files";
import { COLLECTION, SqliteStorage } from "./sqlite";

interface StoredEntry {
  /** For a List, the position. */
  readonly key: string | number;
  readonly text: string;
}

const STEP = `instance AS id, source AS "from", target AS "to", at, cause`;

export class SqliteReader {
  static async open(projectDirectory: string): Promise<SqliteReader> {
    return new SqliteReader(projectDirectory, await connectToRead(databaseFile(projectDirectory)));
  }

  private constructor(
    private readonly directory: string,
    private readonly connection: Connection,
  ) {}

  /** From here on this reader sees one moment's data, as does the storage that it gives. */
  freeze(): Storage {
    this.connection.run("BEGIN");
    return new Snapshot(this.directory, this.connection);
  }

  assertIntact(): void {
    const verdict = this.connection.value<string>("PRAGMA quick_check(1)");
    if (verdict === "ok") return;
    throw new Error(`it is damaged (${verdict?.split("\n").at(-1)}). ${RECOVERY_ADVICE}`);
  }

  /** Only those that hold something: every program that was ever opened has left empty ones. */
  collections(): StoredCollection[] {
    return this.connection.records("SELECT * FROM collections WHERE size > 0 ORDER BY id");
  }

  *entries(address: Address, shape: Shape): Iterable<StoredEntry> {
    const id = idOf(this.connection, address, shape);
    if (shape === "map") {
      yield* this.connection.stream<StoredEntry>("SELECT key, value AS text FROM entries WHERE collection = ?", id);
      return;
    }
    const items = "SELECT value AS text FROM items WHERE collection = ? ORDER BY position";
    let key = 0;
    for (const { text } of this.connection.stream<{ text: string }>(items, id)) yield { key: key++, text };
  }

  entry(address: Address, key: string): string | undefined {
    const select = "SELECT value FROM entries WHERE collection = ? AND key = ?";
    return this.connection.value(select, idOf(this.connection, address, "map"), key);
  }

  /** How many instances hold each stored text. */
  occupancy(machine: Address): [text: string, instances: number][] {
    const select = "SELECT state, instances FROM occupancy WHERE collection = ? AND instances > 0";
    return this.connection.rows(select, idOf(this.connection, machine, "map"));
  }

  /** An instance's latest steps, oldest first. A negative limit is none. */
  history(machine: Address, instance: string, limit: number): RecordedTransition[] {
    const select = `SELECT ${STEP} FROM transitions AS step WHERE collection = ? AND instance = ?
                    ORDER BY step.id DESC LIMIT ?`;
    const id = idOf(this.connection, machine, "map");
    return this.connection.records<RecordedTransition>(select, id, instance, limit).reverse();
  }

  /** Every step, instance by instance, and within an instance newest first. */
  histories(machine: Address): Iterable<RecordedTransition> {
    const select = `SELECT ${STEP} FROM transitions AS step WHERE collection = ? ORDER BY instance DESC, step.id DESC`;
    return this.connection.stream(select, idOf(this.connection, machine, "map"));
  }

  /** A machine's latest steps, newest first, among the last `window` steps of all machines. */
  latestSteps(machine: Address, limit: number, window: number): RecordedTransition[] {
    const select = `SELECT ${STEP} FROM transitions AS step NOT INDEXED
                    WHERE step.id > (SELECT max(id) FROM transitions) - ? AND collection = ?
                    ORDER BY step.id DESC LIMIT ?`;
    return this.connection.records(select, window, idOf(this.connection, machine, "map"), limit);
  }

  /** For each cell, the program whose audit last found its data clean. */
  cleanAudits(): Map<string, string> {
    return new Map(this.connection.rows<[string, string]>("SELECT cell, program FROM audits"));
  }

  /** Writes one moment's data to a new file. */
  copyTo(path: string): void {
    // The copy is synced as this connection's own writes would be.
    this.connection.database.pragma("synchronous = FULL");
    this.connection.run("VACUUM INTO ?", path);
  }

  close(): void {
    this.connection.database.close();
  }
}

/** `null` matches no row. */
function idOf(connection: Connection, { cell, role, name }: Address, shape: Shape): number | null {
  return connection.value<number>(COLLECTION, cell, role, name, shape) ?? null;
}

/** Lets a program be opened on a read transaction: a collection that the data lacks is empty, and is not created. */
class Snapshot extends SqliteStorage {
  readonly #absent = memory();

  constructor(
    directory: string,
    private readonly reading: Connection,
  ) {
    super(directory, 0, reading);
  }

  override async begin(): Promise<void> {}

  override commit(): void {}

  override rollback(): void {}

  override map(address: Address): TextMap {
    return idOf(this.reading, address, "map") === null ? this.#absent.map(address) : super.map(address);
  }

  override list(address: Address): TextList {
    return idOf(this.reading, address, "list") === null ? this.#absent.list(address) : super.list(address);
  }
}
