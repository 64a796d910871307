/** Events between programs: those that wait to be sent to each peer, in order, and the ids of those already heard. */
import type { Handler, Program } from "@soma/lang";
import { outdatedVariant } from "../data/stored-types";
import { completeArguments } from "../engine/calling";
import type { Engine } from "../engine/engine";
import { asSomaError, ProgramError, raise, type SomaError } from "../errors";
import { Decoder, encode } from "../state/codec";
import type { TextList } from "../storage/storage";
import { unstorable } from "../values/fits";
import { isList, type List } from "../values/value";
import { decodeForeign } from "./foreign";
import type { Home } from "./home";
import { type LetterId, Received } from "./received";

export interface Letter extends LetterId {
  readonly name: string;
  /** The List of arguments, as it would be stored. */
  readonly text: string;
}

interface NumberedLetter extends Letter {
  /** How many were posted before it. */
  readonly number: number;
}

/** What became of a letter. An error is a listener's, or says why the arguments do not fit. */
type Delivery = "ran" | "repeated" | "unheard" | "not_admitted" | SomaError;

const NEVER_ADMITTED = ["request", "ws", "start", "init"];

/** The notes that count letters, from the first ever posted. */
const REMOVED = "removed";
const sentTo = (peer: string): string => `sent:${peer}`;

export class Mailbox {
  /** While it is set, an `emit` stays local. */
  isClosed = false;
  readonly #peers: readonly string[];
  readonly #admitted: ReadonlySet<string>;
  readonly #letters: TextList;
  readonly #received: Received;
  readonly #decoder: Decoder;

  constructor(
    private readonly engine: Engine,
    private readonly home: Home,
    private readonly onAddition: () => void,
  ) {
    const { program, transaction } = engine;
    this.#peers = [...program.manifest.peers.keys()];
    this.#admitted = admittedBy(program);
    this.#decoder = new Decoder(program);
    this.#letters = transaction.essential(() => transaction.durable.list(home.addressOf("letters")));
    const ranges = transaction.essential(() => transaction.durable.map(home.addressOf("received")));
    this.#received = new Received(ranges, transaction);
  }

  /** How many letters some peer has not been sent. */
  get unsentCount(): number {
    return this.#letters.size();
  }

  unsentCountOf(peer: string): number {
    return this.unsentCount - this.#sentCount(peer);
  }

  post(name: string, args: List): void {
    if (this.isClosed || !mayTravel(name)) return;
    const obstacle = unstorable(args, 0);
    if (obstacle) raise("type", `the event '${name}' cannot be sent to peers: expected ${obstacle.mismatch}`);
    const text = encode(args);
    for (const peer of this.#peers) this.home.assertSendable(peer, `the event '${name}'`, name, text);
    const letter: Letter = { ...this.#received.issue(name), name, text };
    this.engine.transaction.write(() => this.#letters.push(JSON.stringify(letter)));
    this.onAddition();
  }

  /** Goes through the letters that a peer has not been sent, oldest first. It may be carried on in later transactions. */
  *unsent(peer: string): Generator<NumberedLetter> {
    for (let number = 0; ; number++) {
      const removed = this.#removed();
      number = Math.max(number, removed + this.#sentCount(peer));
      if (number - removed >= this.#letters.size()) return;
      yield { ...JSON.parse(this.#letters.get(number - removed)), number };
    }
  }

  /** The peer has the letters up to that number. One is dropped once all peers have it. */
  markSent(peer: string, number: number): void {
    const removed = this.#removed();
    // Another server on this data may have got further.
    this.home.keep(sentTo(peer), Math.max(number + 1, removed + this.#sentCount(peer)));
    const sentToAll = Math.min(...this.#peers.map((each) => this.#sentCount(each)));
    for (let left = sentToAll; left > 0; left--) this.engine.transaction.write(() => this.#letters.delete(0));
    this.home.keep(REMOVED, removed + sentToAll);
  }

  /**
   * Runs a letter's listeners in one invocation, which also records its id. It needs no transaction around it.
   * It rejects only if storage failed, and the letter is then to be delivered again.
   */
  async deliver(letter: Letter): Promise<Delivery> {
    const [first, ...others] = listenersOf(letter.name, this.engine.program);
    if (!first) return "unheard";
    if (!this.#admitted.has(letter.name)) return "not_admitted";
    try {
      return await this.#run(letter, first, others);
    } catch (thrown) {
      const error = asSomaError(thrown);
      if (error.kind === "storage" && !(error instanceof ProgramError)) throw error;
      return this.engine.transact(() => {
        if (this.#received.has(letter)) return "repeated";
        this.#received.add(letter);
        return error;
      });
    }
  }

  #run(letter: Letter, first: Handler, others: readonly Handler[]): Promise<Delivery> {
    const args = this.#argumentsOf(letter);
    const followUps = others.map((listener) => ({
      body: listener.body,
      argumentsFor: () => completeArguments(listener, args),
    }));
    return this.engine.invoke<Delivery>(
      {
        body: first.body,
        arguments: completeArguments(first, args),
        instead: () => (this.#received.has(letter) ? "repeated" : undefined),
        present: () => {
          this.#received.add(letter);
          return "ran";
        },
      },
      { isTask: false, followUps },
    );
  }

  /** Each listener checks its parameters' types, but trusts a variant to be as its own program declares it. */
  #argumentsOf({ text }: Letter): List {
    const args = decodeForeign(text, this.#decoder);
    if (!isList(args) || unstorable(args, 0)) raise("type", "its arguments are no values that Soma could have sent");
    const fault = outdatedVariant(args, this.engine);
    return fault === undefined ? args : raise("type", fault);
  }

  /** How many of the letters that are still here. */
  #sentCount(peer: string): number {
    return Math.max((this.home.note<number>(sentTo(peer)) ?? 0) - this.#removed(), 0);
  }

  #removed(): number {
    return this.home.note<number>(REMOVED) ?? 0;
  }
}

function mayTravel(name: string): boolean {
  return !name.startsWith("_") && !NEVER_ADMITTED.includes(name);
}

function admittedBy({ manifest, emits }: Program): Set<string> {
  const emitted = [...emits.values()].filter(({ body }) => body.cell.kind !== "test");
  return new Set([...manifest.bus.accept, ...emitted.map(({ node }) => node.event.text)].filter(mayTravel));
}

function listenersOf(name: string, { cells }: Program): Handler[] {
  return [...cells.values()].flatMap(({ kind, handlers }) => (kind === "test" ? [] : (handlers.get(name) ?? [])));
}
