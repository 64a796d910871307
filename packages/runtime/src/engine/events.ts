/** What `publish` and `emit` tell those outside the program. They hear of it at the commit, or not at all. */
import type { Mailbox } from "../replication/mailbox";
import type { Transaction } from "../state/transaction";
import { toJson } from "../values/json";
import type { List, Value } from "../values/value";

export interface ProgramEvent {
  readonly origin: "publish" | "emit";
  readonly name: string;
  /** One line of JSON. For `emit`, of its argument; of a List if it has several, and `null` if none. */
  readonly json: string;
}

export type Subscriber = (event: ProgramEvent) => void;

export class Events {
  readonly #subscribers = new Set<Subscriber>();

  constructor(
    private readonly transaction: Transaction,
    private readonly mailbox: Mailbox | undefined,
  ) {}

  subscribe(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  publish(stream: string, data: Value): void {
    this.#send({ origin: "publish", name: stream, json: toJson(data) });
  }

  emit(name: string, args: List): void {
    this.mailbox?.post(name, args);
    if (this.#subscribers.size === 0) return;
    this.#send({ origin: "emit", name, json: toJson(args.length > 1 ? args : (args[0] ?? null)) });
  }

  #send(event: ProgramEvent): void {
    this.transaction.afterCommit(() => {
      for (const subscriber of this.#subscribers) subscriber(event);
    });
  }
}
