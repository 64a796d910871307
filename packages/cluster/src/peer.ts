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
      journal.home.setMessageLimit(label, stream.messageLimit);
      // Drops the letters that waited only for a peer which the program no longer has.
      mailbox.markSent(label, -1);
      return journal.home.note<Position>(this.#place);
    });
    startSending(session, node, {
      stream: stream.name,
      pass: () => this.#waiting(stream.messageLimit),
      markSent: (letters) => mailbox.markSent(label, letters.at(-1)?.number ?? -1),
    });
    const isResumed = place !== undefined && (await stream.reaches(place));
    if (place && !isResumed) node.log.warn(`peer ${label} has lost events; any that this node had not read are gone`);
    let previous = isResumed ? place.sequence : undefined;
    await stream.follow(isResumed ? place : stream.start, {
      batchSize: BATCH_SIZE,
      // A crash between the two delivers the batch again, and the ids that were recorded make that harmless.
      take: async (batch, position) => {
        if (previous !== undefined) this.#noteMissed(position.sequence - previous - batch.length);
        await Promise.all(batch.map((message) => this.#receive(message)));
        await runtime.transact(() => journal.home.keep(this.#place, position));
        previous = position.sequence;
      },
      onLag: (messages) => {
        this.lag = messages;
      },
    });
  }

  unsentCount(): number {
    return this.mailbox.unsentCountOf(this.label);
  }

  #noteMissed(count: number): void {
    if (count > 0) this.node.log.warn(`peer ${this.label} dropped events before this node had read them: ${count}`);
  }

  *#waiting(limit: number): Generator<Message & { readonly number: number }> {
    for (const { number, ...letter } of this.mailbox.unsent(this.label)) {
      const data = writeLetter({ ...letter, from: [this.node.name, this.node.id] });
      if (data.length > limit) {
        const effect = "It and all later ones wait until its limit is raised";
        return this.node.warnOnce(`an event '${letter.name}' is too large for peer ${this.label}. ${effect}.`);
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
      this.node.warnOnce(`skipping events '${letter.name}': this program does not admit them; see [bus] accept`);
    } else if (typeof delivery === "object") {
      log.warn(`dropped the event '${letter.name}' from ${cluster}: error[${delivery.kind}]: ${delivery.message}`);
    }
  }
}
