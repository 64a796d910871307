/** Maps and Lists as rows. Names and keys are only ever bound parameters. */
import type { Address, Scan, TextList, TextMap } from "../storage";
import type { Connection } from "./connection";

export type Shape = "map" | "list";

/** A row of the table `collections`. */
export interface StoredCollection extends Address {
  readonly id: number;
  readonly shape: Shape;
  readonly size: number;
}

const FIRST_ENTRY = "SELECT key, value FROM entries WHERE collection = ? AND key >= ? ORDER BY key LIMIT 1";
const NEXT_ENTRY = "SELECT key, value FROM entries WHERE collection = ? AND key > ? ORDER BY key LIMIT 1";

/** For the triggers' sake, each statement copies the pages that it changes. Rows that share one share that cost. */
const ROWS_PER_STATEMENT = 50;

class Collection {
  constructor(
    protected readonly connection: Connection,
    protected readonly id: number,
  ) {}

  size(): number {
    return present(this.connection.value("SELECT size FROM collections WHERE id = ?", this.id));
  }
}

/** SQLite orders text by its UTF-8 bytes, which is code point order. */
export class SqliteMap extends Collection implements TextMap {
  get(key: string): string | undefined {
    return this.connection.value("SELECT value FROM entries WHERE collection = ? AND key = ?", this.id, key);
  }

  keys(): string[] {
    return this.connection.column("SELECT key FROM entries WHERE collection = ? ORDER BY key", this.id);
  }

  values(): string[] {
    return this.connection.column("SELECT value FROM entries WHERE collection = ? ORDER BY key", this.id);
  }

  entries(): [string, string][] {
    return this.connection.rows("SELECT key, value FROM entries WHERE collection = ? ORDER BY key", this.id);
  }

  set(key: string, text: string): void {
    const upsert = "INSERT INTO entries VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value";
    this.connection.run(upsert, this.id, key, text);
  }

  delete(key: string): void {
    this.connection.run("DELETE FROM entries WHERE collection = ? AND key = ?", this.id, key);
  }

  setAll(entries: readonly (readonly [string, string])[]): void {
    for (const rows of chunksOf(entries)) {
      const values = rows.map(() => "(?, ?, ?)").join();
      const parameters: unknown[] = [];
      for (const [key, text] of rows) parameters.push(this.id, key, text);
      const upsert = `INSERT INTO entries VALUES ${values} ON CONFLICT DO UPDATE SET value = excluded.value`;
      this.connection.run(upsert, parameters);
    }
  }

  deleteAll(keys: readonly string[]): void {
    for (const some of chunksOf(keys)) {
      const list = some.map(() => "?").join();
      this.connection.run(`DELETE FROM entries WHERE collection = ? AND key IN (${list})`, this.id, some);
    }
  }

  scan(): Scan {
    let last: string | undefined;
    return () => {
      const select = last === undefined ? FIRST_ENTRY : NEXT_ENTRY;
      const [entry] = this.connection.rows<[string, string]>(select, this.id, last ?? "");
      last = entry?.[0] ?? last;
      return entry;
    };
  }
}

/** Stored positions are consecutive but need not start at 0, so that taking from the front moves nothing. */
export class SqliteList extends Collection implements TextList {
  get(position: number): string {
    const select = "SELECT value FROM items WHERE collection = ? AND position = ?";
    return present(this.connection.value(select, this.id, this.#first() + position));
  }

  items(): string[] {
    return this.connection.column("SELECT value FROM items WHERE collection = ? ORDER BY position", this.id);
  }

  set(position: number, text: string): void {
    const update = "UPDATE items SET value = ? WHERE collection = ? AND position = ?";
    this.connection.run(update, text, this.id, this.#first() + position);
  }

  push(text: string): void {
    this.connection.run("INSERT INTO items VALUES (?, ?, ?)", this.id, this.#first() + this.size(), text);
  }

  /** Closes the gap from whichever side is shorter. */
  delete(position: number): void {
    const [first, size] = [this.#first(), this.size()];
    const gap = first + position;
    this.connection.run("DELETE FROM items WHERE collection = ? AND position = ?", this.id, gap);
    if (position < size / 2) this.#shift(first, gap, 1);
    else this.#shift(gap, first + size, -1);
  }

  /** By way of negative positions, since an UPDATE may visit rows in an order that makes two collide. */
  #shift(from: number, to: number, by: number): void {
    const mirror = "UPDATE items SET position = -1 - (position + ?) WHERE collection = ? AND position BETWEEN ? AND ?";
    this.connection.run(mirror, by, this.id, from, to);
    this.connection.run("UPDATE items SET position = -1 - position WHERE collection = ? AND position < 0", this.id);
  }

  #first(): number {
    return this.connection.value<number | null>("SELECT min(position) FROM items WHERE collection = ?", this.id) ?? 0;
  }
}

function* chunksOf<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let at = 0; at < rows.length; at += ROWS_PER_STATEMENT) yield rows.slice(at, at + ROWS_PER_STATEMENT);
}

function present<Row>(row: Row | undefined): Row {
  if (row === undefined) throw new Error("a row is missing from the database. Restore it from a backup");
  return row;
}
