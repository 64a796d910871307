/** Events through one entry of `[peers]`. Every program on that NATS system writes to, and reads, the same stream. */
import type { JsMsg } from "@nats-io/jetstream";
import type { Mailbox } from "@soma/runtime/hosting";
import type { Purpose } from "./link";
import type { Node } from "./node";
import type { Message } from "./publish";
import { startSending } from "./sender";
import type { Session } from "./session";
import { type Position, Stream } from "./stream";
import { readLetter, writeLetter } from "./wire";

const SUBJECT = "soma.events";

/** Each is an invocation, behind which requests wait. */
const BATCH_SIZE = 64;

export class Peer implements Purpose {
  readonly kind = "events";
  lag = 0;
  readonly #place: string;
  /** The names and ids that have been complained of. */
  readonly #logged = new Set<string>();

  constructor(
    private readonly node: Node,
    private readonly mailbox: Mailbox,
    readonly label: string,
  ) {
    this.#place = `position:${label}`;
  }

  async begin(session: Session): Promise<void> {
    const { node, mailbox, label } = this;
    const { runtime, journal } = node;
    const stream = await Stream.open(session, node, { name: "soma_events", subjects: [SUBJECT] });
    const place = await runtime.transact(() => {
      journal.home.setMessageLimit(label, session.messageLimit);
      // Drops the letters that waited only for a peer which the program no longer has.
      mailbox.markSent(label, -1);
      return journal.home.note<Position>(this.#place);
    });
    startSending(session, node, {
      pass: () => this.#waiting(session.messageLimit),
      markSent: (letters) => mailbox.markSent(label, letters.at(-1)?.number ?? -1),
    });
    await stream.follow(place && (await stream.reaches(place)) ? place : stream.start, {
      batchSize: BATCH_SIZE,
      // A crash between the two delivers the batch again, and the ids that were recorded make that harmless.
      take: async (batch, position) => {
        await Promise.all(batch.map((message) => this.#receive(message)));
        await runtime.transact(() => journal.home.keep(this.#place, position));
      },
      onLag: (messages) => {
        this.lag = messages;
      },
    });
  }

  isDrained(): boolean {
    return this.mailbox.unsent(this.label).next().done === true;
  }

  *#waiting(limit: number): Generator<Message & { readonly number: number }> {
    for (const { number, ...letter } of this.mailbox.unsent(this.label)) {
      const data = writeLetter({ ...letter, from: [this.node.name, this.node.id] });
      if (data.length > limit) {
        const effect = "It and all later ones wait until max_payload is raised there";
        return this.#warnOnce(letter.id, `an event '${letter.name}' is too large for peer ${this.label}. ${effect}.`);
      }
      yield { subject: SUBJECT, data, number };
    }
  }

  async #receive({ data, seq }: JsMsg): Promise<void> {
    const [letter, { name, id, log }] = [readLetter(data), this.node];
    if (!letter)
      return log.warn(`skipped message ${seq} of peer ${this.label}: it is no event that this Soma can read`);
    const [cluster, sender] = letter.from;
    if (cluster === name && sender === id) return;
    const delivery = await this.mailbox.deliver(letter);
    if (delivery === "not_admitted") {
      this.#warnOnce(
        letter.name,
        `skipping events '${letter.name}': this program does not admit them; see [bus] accept`,
      );
    } else if (typeof delivery === "object") {
      log.warn(`dropped the event '${letter.name}' from ${cluster}: error[${delivery.kind}]: ${delivery.message}`);
    }
  }

  #warnOnce(about: string, message: string): void {
    if (!this.#logged.has(about)) this.node.log.warn(message);
    this.#logged.add(about);
  }
}
