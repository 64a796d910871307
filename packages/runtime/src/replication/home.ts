/** What a node knows of itself: its id, the limits of its links, and a transport's notes. */
import { randomBytes } from "node:crypto";
import type { Program } from "@soma/lang";
import { raise } from "../errors";
import type { Transaction } from "../state/transaction";
import type { Address, TextMap } from "../storage/storage";

const ID = "id";

/** That of a NATS server as it is installed. It holds for a link that has never been up. */
const DEFAULT_MESSAGE_LIMIT = 2 ** 20;

/** Room in a message for a version, a node's id and the framing. */
const ENVELOPE_BYTES = 512;

/** Most writes are so small that the limit is not worth reading. */
const SURELY_SENDABLE_BYTES = 1024;

export class Home {
  readonly #cell: string;
  readonly #notes: TextMap;
  #writer: string | undefined;

  /**
   * It lies under one of the program's cells, so that it is erased with the program's data and no other program in
   * the folder shares it. That cell stays the same when cells are added or put in another order.
   */
  constructor(
    private readonly program: Program,
    private readonly transaction: Transaction,
  ) {
    const cells = [...program.cells.values()].filter(({ kind }) => kind !== "test");
    const own = cells.filter(({ imported }) => !imported);
    const names = (own.length > 0 ? own : cells).map(({ name }) => name);
    const notesOf = (cell: string): TextMap => transaction.durable.map({ cell, role: "node", name: "" });
    this.#cell = transaction.essential(() => names.find((name) => notesOf(name).size() > 0) ?? names[0] ?? "");
    this.#notes = transaction.essential(() => notesOf(this.#cell));
  }

  addressOf(role: Address["role"]): Address {
    return { cell: this.#cell, role, name: "" };
  }

  /** The id that was last used with this data. The first use chooses one. */
  nodeId(): string {
    return this.note<string>(ID) ?? this.identify(undefined);
  }

  /** The id for versions, in which it only breaks ties, so that it need not be read again for each write. */
  get writer(): string {
    this.#writer ??= this.nodeId();
    return this.#writer;
  }

  /** From now on the node has the given id, else that of `soma.toml`, else the one it had, else a new one. */
  identify(given: string | undefined): string {
    const id = given ?? this.program.manifest.cluster.nodeId ?? this.note<string>(ID) ?? randomBytes(6).toString("hex");
    this.keep(ID, id);
    this.#writer = id;
    return id;
  }

  note<Note>(key: string): Note | undefined {
    const text = this.transaction.essential(() => this.#notes.get(key));
    return text === undefined ? undefined : JSON.parse(text);
  }

  keep(key: string, note: unknown): void {
    this.transaction.write(() => this.#notes.set(key, JSON.stringify(note)));
  }

  /** A link is a label of `[peers]`, or nothing for the one that replicates. */
  setMessageLimit(peer: string | undefined, bytes: number): void {
    this.keep(limitKey(peer), bytes);
  }

  /** What could never be sent must not commit. `parts` are the texts of the message that have no bound of their own. */
  assertSendable(peer: string | undefined, subject: string, ...parts: string[]): void {
    const bytes = parts.reduce((sum, part) => sum + Buffer.byteLength(part), ENVELOPE_BYTES);
    if (bytes <= SURELY_SENDABLE_BYTES) return;
    const limit = this.note<number>(limitKey(peer)) ?? DEFAULT_MESSAGE_LIMIT;
    if (bytes <= limit) return;
    const fix = "Split the value, or raise max_payload on the NATS server";
    raise("range", `${subject} needs a message of ${bytes} bytes, and the limit is ${limit}. ${fix}`);
  }
}

function limitKey(peer: string | undefined): string {
  return peer === undefined ? "limit" : `limit:${peer}`;
}
