/** Replicated slots over one stream, which keeps the last message for each slot, key and sender. */
import { hash } from "node:crypto";
import type { JsMsg } from "@nats-io/jetstream";
import type { Replica } from "@soma/runtime/hosting";
import { claimLane } from "./claim";
import type { Purpose } from "./link";
import type { Membership } from "./membership";
import { tokenOf } from "./names";
import { type Node, workThrough } from "./node";
import type { Message } from "./publish";
import { startRepairs } from "./repair";
import { type Outbox, startSending } from "./sender";
import type { Session } from "./session";
import { type Position, Stream } from "./stream";
import { readUpdate, type SlotUpdate, writeUpdate } from "./wire";

interface Place extends Position {
  /** A hash of the program that read the stream up to there. Another may take updates that this one skipped. */
  readonly reader: string;
}

interface Outgoing extends Message {
  readonly update: SlotUpdate;
}

const BATCH_SIZE = 2000;

export class Replication implements Purpose {
  readonly kind = "slots";
  lag = 0;
  readonly #replicas: ReadonlyMap<string, Replica>;
  readonly #reader: string;
  readonly #prefix: string;

  constructor(
    private readonly node: Node,
    private readonly membership: Membership,
  ) {
    this.#replicas = new Map(node.journal.replicas.map((replica) => [replica.name, replica]));
    this.#reader = hash("sha256", JSON.stringify(node.runtime.program.modules.map(({ file }) => file.text)));
    this.#prefix = `soma.${tokenOf(node.name)}.slots.`;
  }

  /** It catches up before it sends, or a node restored from a backup would replace its own later messages. */
  async begin(session: Session): Promise<void> {
    const { node } = this;
    const suffix = `.${tokenOf(node.id)}.${await claimLane(session, node)}`;
    const stream = await Stream.open(session, node, {
      name: `soma_slots_${tokenOf(node.name)}`,
      subjects: [`${this.#prefix}>`],
      max_msgs_per_subject: 1,
    });
    await node.runtime.transact(() => node.journal.home.setMessageLimit(undefined, stream.messageLimit));
    // What this session has published holds nothing new.
    const isNews = (message: JsMsg): boolean => !message.subject.endsWith(suffix) || message.seq <= stream.end;
    await stream.follow(await this.#resumingPlace(session, stream), {
      batchSize: BATCH_SIZE,
      take: (batch, position) => node.runtime.transact(() => this.#apply(batch.filter(isNews), position)),
      onLag: (messages) => {
        this.lag = messages;
      },
    });
    startSending(session, node, this.#outboxFor(stream, suffix));
    startRepairs(session, node);
    await this.membership.begin(session);
  }

  unsentCount(): number {
    return this.node.journal.replicas.reduce((sum, { unsentCount }) => sum + unsentCount, 0);
  }

  leave(): Promise<void> {
    return this.membership.leave();
  }

  /** That of the slot which is furthest behind. One that is new, erased or kept in memory has read nothing. */
  async #resumingPlace(session: Session, stream: Stream): Promise<Position> {
    const { runtime, journal, log } = this.node;
    const places = await runtime.transact(() => journal.replicas.map((replica) => replica.place<Place>()));
    const resumed: Position[] = [];
    for (const [index, replica] of journal.replicas.entries()) {
      const place = places[index];
      if (place && (await stream.reaches(place))) {
        resumed.push(place.reader === this.#reader ? place : stream.start);
        continue;
      }
      if (place) log.warn(`the stream no longer holds what this node read of '${replica.name}'; sending it all again`);
      await workThrough(this.node, replica.resend(), session.signal);
      await runtime.transact(() => this.#keepPlace(replica, stream.start));
      resumed.push(stream.start);
    }
    return resumed.reduce((a, b) => (a.sequence <= b.sequence ? a : b));
  }

  #keepPlace(replica: Replica, position: Position): void {
    replica.keepPlace({ ...position, reader: this.#reader } satisfies Place);
  }

  #apply(messages: readonly JsMsg[], position: Position): void {
    const updates = messages.flatMap((message) => this.#updateIn(message) ?? []);
    for (const replica of this.#replicas.values()) {
      for (const { update, fault } of replica.merge(updates.filter(({ slot }) => slot === replica.name))) {
        const { writer, key } = update;
        this.node.log.warn(`skipped node ${writer}'s update of '${replica.name}' (key ${shown(key)}): ${fault}`);
      }
      this.#keepPlace(replica, position);
    }
  }

  #updateIn(message: JsMsg): SlotUpdate | undefined {
    const [update, { log, warnOnce }] = [readUpdate(message.data), this.node];
    if (!update) log.warn(`skipped message ${message.seq} of the stream: it is no update that this Soma can read`);
    else if (!this.#replicas.has(update.slot))
      warnOnce(`skipping updates of '${update.slot}': this program does not replicate it`);
    return update;
  }

  #outboxFor(stream: Stream, suffix: string): Outbox<Outgoing> {
    return {
      stream: stream.name,
      pass: () => this.#waiting(stream.messageLimit, suffix),
      markSent: (sent) => {
        const updates = sent.map(({ update }) => update);
        for (const [name, replica] of this.#replicas) replica.markSent(updates.filter(({ slot }) => slot === name));
      },
    };
  }

  *#waiting(limit: number, suffix: string): Generator<Outgoing> {
    for (const [slot, replica] of this.#replicas) {
      for (const { key, counter, writer, text } of replica.unsent()) {
        const update = { slot, key, counter, writer, text };
        const data = writeUpdate(update);
        if (data.length <= limit) yield { update, data, subject: this.#prefix + topicOf(update) + suffix };
        else {
          const fix = "It stays in the outbox until it is replaced, or the limit is raised";
          this.node.warnOnce(`'${slot}' (key ${shown(key)}) is too large for messages of ${limit} bytes. ${fix}.`);
        }
      }
    }
  }
}

/** A key may be long or empty, or hold what a subject cannot. */
function topicOf({ slot, key }: SlotUpdate): string {
  return hash("sha256", JSON.stringify([slot, key]), "base64url").slice(0, 22);
}

function shown(key: string): string {
  return JSON.stringify(key.length > 100 ? `${key.slice(0, 100)}…` : key);
}
