/**
 * The storage port: ordered collections of text, and nested transactions over them.
 * It knows nothing of Soma's values or rules. Any method may throw if the medium fails.
 */

export interface Storage {
  /** What `slot.backend` gives. */
  readonly backend: string;
  /** False once a failure has ended the transaction that `begin` started. */
  readonly inTransaction: boolean;

  /** Starts a transaction, waiting until no other is under way. The first call opens the medium. */
  begin(): Promise<void>;
  /** Returns only when the transaction's writes are as durable as the medium can make them. */
  commit(): void;
  /** Does nothing outside a transaction. */
  rollback(): void;
  /** Levels count from 0, outermost first. */
  savepoint(level: number): void;
  /** Ends the savepoint of that level and any inside it, keeping the writes made since. */
  release(level: number): void;
  /** The same, undoing the writes made since. */
  undo(level: number): void;

  /** Call these two in a transaction that then commits; what they give serves every later one. */
  map(address: Address): TextMap;
  list(address: Address): TextList;
  recordTransition(machine: Address, transition: RecordedTransition): void;

  /** Replies to requests that may be repeated. A scope is the name of a cell. */
  recallReply(scope: string, key: string): RememberedReply | undefined;
  /** Replaces any reply under the same key. */
  rememberReply(scope: string, key: string, reply: RememberedReply): void;
  /** Drops replies of any scope whose `at` is earlier than `before`. If there are many, some may wait for a later call. */
  forgetReplies(before: number): void;

  /** Empties everything that belongs to a cell. It throws if a server is using the medium. */
  clear(cell: string): void;
  close(): void;
}

export interface Address {
  readonly cell: string;
  readonly role: "slot" | "machine" | "counter" | "remembered" | "horde" | ReplicationRole;
  /** Empty for the roles of which a cell has one. */
  readonly name: string;
}

type ReplicationRole = "node" | "versions" | "digest" | "outbox" | "letters" | "received";

export interface RecordedTransition {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  /** Milliseconds since 1970. */
  readonly at: number;
  /** The program's own `transition`, or an operator's migration, which needs no edge. */
  readonly cause: "transition" | "move" | "reset";
}

export interface RememberedReply {
  /** Tells a repeat of the request from another request under the same key. */
  readonly fingerprint: string;
  readonly reply: string;
  /** Whole milliseconds since 1970. */
  readonly at: number;
}

/** All but `keys`, `values` and `entries`, which go in code point order, cost the same at any size. */
export interface TextMap {
  size(): number;
  get(key: string): string | undefined;
  keys(): string[];
  values(): string[];
  entries(): [key: string, text: string][];
  set(key: string, text: string): void;
  delete(key: string): void;
  /** As `set` and `delete` for each, which a medium may do faster at once. If one throws, some may have been done. */
  setAll(entries: readonly (readonly [key: string, text: string])[]): void;
  deleteAll(keys: readonly string[]): void;
  /** Goes once through the entries, in any order. It may be carried on in later transactions, whatever they change. */
  scan(): Scan;
}

/** Gives the next entry, or nothing at the end. */
export type Scan = () => [key: string, text: string] | undefined;

/** Positions count from 0, and are in range. */
export interface TextList {
  size(): number;
  get(position: number): string;
  items(): string[];
  set(position: number, text: string): void;
  push(text: string): void;
  /** Moves later items down by one. */
  delete(position: number): void;
}
