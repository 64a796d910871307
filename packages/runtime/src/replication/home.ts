/** What a node knows of itself: its id, the limits of its links, and a transport's notes. */
import { randomBytes } from "node:crypto";
import type { Cell, Program } from "@soma/lang";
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

/** The key under which a cell names the home of its program. */
const HOME = "home";

/** How the name of a home begins, and that of no cell can. */
export const HOME_PREFIX = "node-";

/**
 * Its collections lie under a name of their own, which each of the program's cells remembers. So they are found again
 * as long as one cell keeps its name, and another program in the folder has its own.
 */
export class Home {
  readonly #name: string;
  readonly #pointers: readonly TextMap[];
  readonly #notes: TextMap;
  #writer: string | undefined;

  constructor(
    private readonly program: Program,
    private readonly transaction: Transaction,
  ) {
    const notesOf = (cell: string): TextMap =>
      transaction.essential(() => transaction.durable.map({ cell, role: "node", name: "" }));
    this.#pointers = ownCellsOf(program).map(({ name }) => notesOf(name));
    const [known] = transaction.essential(() => this.#pointers.flatMap((notes) => notes.get(HOME) ?? []));
    this.#name = known ?? HOME_PREFIX + randomId();
    this.#notes = notesOf(this.#name);
    this.#pointHere();
  }

  /** Call it once the program's cells have been erased. */
  erase(): void {
    this.transaction.write(() => this.transaction.durable.clear(this.#name));
    this.#pointHere();
    this.#writer = undefined;
  }

  addressOf(role: Address["role"]): Address {
    return { cell: this.#name, role, name: "" };
  }

  /** The id for versions, in which it only breaks ties, so that it need not be read again for each write. */
  get writer(): string {
    this.#writer ??= this.note<string>(ID) ?? this.identify(undefined);
    return this.#writer;
  }

  /** From now on the node has the given id, else that of `soma.toml`, else the one it had, else a new one. */
  identify(given: string | undefined): string {
    const id = given ?? this.program.manifest.cluster.nodeId ?? this.note<string>(ID) ?? randomId();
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

  #pointHere(): void {
    for (const notes of this.#pointers) this.transaction.write(() => notes.set(HOME, this.#name));
  }
}

/** Two programs may well import the same cell, or declare the same type. */
function ownCellsOf({ cells }: Program): Cell[] {
  const acting = [...cells.values()].filter(
    ({ kind, handlers, timers, slots }) => kind !== "test" && handlers.size + timers.length + slots.size > 0,
  );
  const own = acting.filter(({ imported }) => !imported);
  return own.length > 0 ? own : acting;
}

function randomId(): string {
  return randomBytes(6).toString("hex");
}

function limitKey(peer: string | undefined): string {
  return peer === undefined ? "limit" : `limit:${peer}`;
}
