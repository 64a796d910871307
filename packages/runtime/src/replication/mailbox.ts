/** Events between programs: those that wait to be sent to each peer, in order, and the ids of those already heard. */
import { randomUUID } from "node:crypto";
import type { Handler, Program } from "@soma/lang";
import { outdatedVariant } from "../data/stored-types";
import { completeArguments } from "../engine/calling";
import type { Engine } from "../engine/engine";
import { asSomaError } from "../engine/support";
import { ProgramError, raise, type SomaError } from "../errors";
import { Decoder, encode } from "../state/codec";
import type { TextList, TextMap } from "../storage/storage";
import { unstorable } from "../values/fits";
import { isList, type List } from "../values/value";
import { decodeForeign } from "./foreign";
import type { Home } from "./home";

export interface Letter {
  readonly id: string;
  readonly name: string;
  /** The List of arguments, as it would be stored. */
  readonly text: string;
}

export interface NumberedLetter extends Letter {
  /** How many were posted before it. */
  readonly number: number;
}

/** What became of a letter. An error is a listener's, or says why the arguments do not fit. */
export type Delivery = "ran" | "repeated" | "unheard" | "not_admitted" | SomaError;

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
  readonly #received: TextMap;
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
    this.#received = transaction.essential(() => transaction.durable.map(home.addressOf("received")));
  }

  get unsentCount(): number {
    return this.#letters.size();
  }

  post(name: string, args: List): void {
    if (this.isClosed || !mayTravel(name)) return;
    const obstacle = unstorable(args, 0);
    if (obstacle) raise("type", `the event '${name}' cannot be sent to peers: expected ${obstacle.mismatch}`);
    const letter: Letter = { id: randomUUID(), name, text: encode(args) };
    for (const peer of this.#peers) this.home.assertSendable(peer, `the event '${name}'`, name, letter.text);
    // The home is found again by its notes, so it must have one.
    this.home.nodeId();
    this.engine.transaction.write(() => this.#letters.push(JSON.stringify(letter)));
    // Its listeners here run now. It must not run them again, even in a copy of this data under another id.
    this.#record(letter);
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
        if (this.#hasReceived(letter)) return "repeated";
        this.#record(letter);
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
        instead: () => (this.#hasReceived(letter) ? "repeated" : undefined),
        present: () => {
          this.#record(letter);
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

  #hasReceived({ id }: Letter): boolean {
    return this.engine.transaction.essential(() => this.#received.get(id) !== undefined);
  }

  #record({ id }: Letter): void {
    this.engine.transaction.write(() => this.#received.set(id, ""));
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
