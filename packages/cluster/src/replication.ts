/** Replicated slots over one stream, which keeps the last message for each slot, key and sender. */
import { hash } from "node:crypto";
import type { JsMsg } from "@nats-io/jetstream";
import type { Replica } from "@soma/runtime/hosting";
import type { Purpose } from "./link";
import type { Membership } from "./membership";
import { type Node, workThrough } from "./node";
import type { Message } from "./publish";
import { startRepairs } from "./repair";
import { type Outbox, startSending } from "./sender";
import type { Session } from "./session";
import { tokenOf } from "./settings";
import { type Position, Stream } from "./stream";
import { readUpdate, type SlotUpdate, writeUpdate } from "./wire";

interface Place extends Position {
  /** What read the stream up to there. Another program may take updates that this one skipped. */
  readonly reader: string;
}

const PLACE = "position";
const BATCH_SIZE = 1000;

export class Replication implements Purpose {
  readonly kind = "slots";
  lag = 0;
  readonly #replicas: ReadonlyMap<string, Replica>;
  readonly #reader: string;
  readonly #prefix: string;
  readonly #suffix: string;
  /** The slots that others replicate and this program does not, each of which is logged once. */
  readonly #unselected = new Set<string>();
  /** The place in the stream of the latest message that this session has published. */
  #lastPublished = 0;
  /** The places of those that it has not yet read back, in order. They hold nothing new. */
  readonly #published = new Set<number>();

  constructor(
    private readonly node: Node,
    private readonly membership: Membership,
  ) {
    const { replicas } = node.journal;
    const sources = node.runtime.program.modules.map(({ file }) => file.text);
    this.#replicas = new Map(replicas.map((replica) => [replica.name, replica]));
    // A slot in memory is empty at each start, so no earlier run's place will do.
    this.#reader = replicas.every(({ isPersistent }) => isPersistent)
      ? hash("sha256", JSON.stringify(sources))
      : node.run;
    [this.#prefix, this.#suffix] = [`soma.${tokenOf(node.name)}.slots.`, `.${tokenOf(node.id)}`];
  }

  /** It catches up before it sends, or a node restored from a backup would replace its own later messages. */
  async begin(session: Session): Promise<void> {
    const { node } = this;
    const config = {
      name: `soma_slots_${tokenOf(node.name)}`,
      subjects: [`${this.#prefix}>`],
      max_msgs_per_subject: 1,
    };
    const stream = await Stream.open(session, node, config);
    this.#lastPublished = 0;
    this.#published.clear();
    await stream.follow(await this.#resumingPlace(session, stream), {
      batchSize: BATCH_SIZE,
      take: (batch, position) => node.runtime.transact(() => this.#apply(batch, position)),
      onLag: (messages) => {
        this.lag = messages;
      },
    });
    startSending(session, node, this.#outboxFor(session));
    startRepairs(session, node);
    await this.membership.begin(session);
  }

  isDrained(): boolean {
    return this.node.journal.replicas.every(({ unsentCount }) => unsentCount === 0);
  }

  leave(): Promise<void> {
    return this.membership.leave();
  }

  async #resumingPlace(session: Session, stream: Stream): Promise<Position> {
    const { runtime, journal, log } = this.node;
    const place = await runtime.transact(() => {
      journal.home.setMessageLimit(undefined, session.messageLimit);
      return journal.home.note<Place>(PLACE);
    });
    if (place && (await stream.reaches(place))) return place.reader === this.#reader ? place : stream.start;
    if (place) log.warn("the stream no longer holds what this node has read of it, so it sends all its keys again");
    for (const replica of journal.replicas) await workThrough(this.node, replica.resendAll(), session.signal);
    await runtime.transact(() => this.#apply([], stream.start));
    return stream.start;
  }

  #apply(batch: readonly JsMsg[], position: Position): void {
    for (const message of batch) {
      if (this.#published.has(message.seq)) continue;
      const update = readUpdate(message.data);
      if (update) this.#merge(update, message);
      else this.node.log.warn(`skipped message ${message.seq} of the stream: it is no update that this Soma can read`);
    }
    for (const sequence of this.#published) {
      if (sequence > position.sequence) break;
      this.#published.delete(sequence);
    }
    this.node.journal.home.keep(PLACE, { ...position, reader: this.#reader } satisfies Place);
  }

  #merge(update: SlotUpdate, { subject, seq }: JsMsg): void {
    const { slot, key, writer } = update;
    const [replica, { log }] = [this.#replicas.get(slot), this.node];
    if (!replica) {
      if (!this.#unselected.has(slot)) log.warn(`skipping updates of '${slot}': this program does not replicate it`);
      this.#unselected.add(slot);
      return;
    }
    const outcome = replica.merge(update);
    if (typeof outcome === "object") {
      log.warn(`skipped node ${writer}'s update of '${slot}' (key ${JSON.stringify(key)}): ${outcome.fault}`);
    } else if (outcome === "stale" && seq > this.#lastPublished && subject.endsWith(this.#suffix)) {
      // It lingered on a connection that was given up, and has taken the place of a newer message from this node.
      replica.resend(key);
    }
  }

  #outboxFor({ messageLimit }: Session): Outbox<SlotUpdate & Message> {
    const tooLarge = new Set<string>();
    const { journal, log } = this.node;
    const addressed = (update: SlotUpdate): SlotUpdate & Message => {
      const topic = hash("sha256", JSON.stringify([update.slot, update.key]), "base64url").slice(0, 22);
      return { ...update, subject: this.#prefix + topic + this.#suffix, data: writeUpdate(update) };
    };
    function* waiting(): Generator<SlotUpdate & Message, undefined> {
      for (const replica of journal.replicas) {
        for (const update of replica.unsent()) {
          const item = addressed({ slot: replica.name, ...update });
          if (item.data.length <= messageLimit) yield item;
          else if (!tooLarge.has(item.subject)) {
            tooLarge.add(item.subject);
            const fix = "It stays in the outbox until it is replaced, or max_payload is raised";
            log.warn(`'${item.slot}' (key ${JSON.stringify(item.key)}) is too large for this NATS server. ${fix}.`);
          }
        }
      }
    }
    return {
      pass: waiting,
      markSent: (updates) => {
        for (const update of updates) this.#replicas.get(update.slot)?.markSent(update);
      },
      onStored: (sequence) => {
        this.#published.add(sequence);
        this.#lastPublished = Math.max(this.#lastPublished, sequence);
      },
    };
  }
}
