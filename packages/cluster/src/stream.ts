/** A JetStream stream, read in order from the place that this node has stored. */
import { randomUUID } from "node:crypto";
import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import {
  AckPolicy,
  type Consumer,
  DeliverPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JsMsg,
  type StreamConfig,
  type StreamInfo,
} from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { ClusterError } from "./errors";
import type { Node } from "./node";
import type { Session } from "./session";

/** The last message that a node has dealt with. */
export interface Position {
  /** Tells a stream from a later one of the same name. */
  readonly stream: string;
  readonly sequence: number;
  /** When the message was stored, in milliseconds. */
  readonly time: number;
}

export interface Reader {
  /** The most messages in one batch. */
  readonly batchSize: number;
  take(batch: readonly JsMsg[], position: Position): Promise<void>;
  /** Hears how many messages are still to be taken. */
  onLag(messages: number): void;
}

type Config = Partial<StreamConfig> & { readonly name: string };

/** JetStream's code for copies of a stream on a lone server. */
const NOT_CLUSTERED = 10074;

const LOST = "a message was lost on its way";

const FETCH_MS = 30_000;
const MOST_FETCHED = 2000;
/** The server drops a client for which 64 MiB are waiting. */
const MOST_FETCHED_BYTES = 2 ** 25;

export class Stream {
  /** An existing stream is used as it is, so that an operator's limits hold. */
  static async open(session: Session, node: Node, config: Config): Promise<Stream> {
    const { streams } = session.manager;
    if (!session.connection.info?.jetstream) throw new Error("JetStream is off; start nats-server with -js");
    const info = await streams.info(config.name).catch((error: unknown) => {
      if (!hasCode(error, JetStreamApiCodes.StreamNotFound)) throw error;
      return create(session, node, config);
    });
    return new Stream(session, node, info);
  }

  readonly name: string;
  readonly start: Position;
  /** The sequence of its last message when it was opened. */
  readonly end: number;
  /** The most bytes that one message may have. */
  readonly messageLimit: number;

  private constructor(
    private readonly session: Session,
    private readonly node: Node,
    { config, state, created }: StreamInfo,
  ) {
    this.name = config.name;
    this.start = { stream: config.description ?? created, sequence: 0, time: 0 };
    this.end = state.last_seq;
    this.messageLimit = Math.min(session.messageLimit, config.max_msg_size > 0 ? config.max_msg_size : Infinity);
  }

  /** False if NATS has lost the stream, or its end: a server does not sync each message before acknowledging it. */
  async reaches({ stream, sequence, time }: Position): Promise<boolean> {
    if (stream !== this.start.stream || sequence > this.end) return false;
    const message = sequence > 0 && (await this.session.manager.streams.getMessage(this.name, { seq: sequence }));
    return !message || Math.abs(message.time.getTime() - time) <= 1;
  }

  /** Reads for as long as the session lasts, and resolves once it has taken what the stream held when it was opened. */
  async follow(after: Position, reader: Reader): Promise<void> {
    const { session, node } = this;
    const created = await session.manager.consumers.add(this.name, {
      name: `soma-${randomUUID()}`,
      ack_policy: AckPolicy.None,
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: after.sequence + 1,
      inactive_threshold: nanos(2 * FETCH_MS),
      mem_storage: true,
      num_replicas: 1,
    });
    const consumer = session.stream.consumers.getConsumerFromInfo(created);
    return new Promise((caughtUp, reject) => {
      let [arrived, taken, sequence] = [0, 0, after.sequence];
      /** How many had arrived at the last look, if the server had sent more and none was being taken. */
      let stalledAt: number | undefined;
      const report = (lag: number): void => {
        reader.onLag(lag);
        if (lag === 0 || sequence >= this.end) caughtUp();
      };
      const take = async (batch: JsMsg[]): Promise<void> => {
        const { seq, time, info } = batch.at(-1) as JsMsg;
        arrived += batch.length;
        if (info.deliverySequence !== arrived) throw new Error(LOST);
        await reader.take(batch, { ...this.start, sequence: seq, time: time.getTime() });
        [taken, sequence] = [arrived, seq];
        report(info.pending);
      };
      session.signal.throwIfAborted();
      session.signal.addEventListener("abort", () => reject(session.signal.reason));
      void session.spawn(() => inBatches(this.#messages(consumer), reader.batchSize, take));
      // This notices a lost message that no other follows, and a deleted stream, since its consumers go with it.
      session.repeat(node.beat, async () => {
        const { num_pending, delivered } = await consumer.info();
        if (stalledAt === arrived) throw new Error(LOST);
        stalledAt = taken === arrived && delivered.consumer_seq > arrived ? arrived : undefined;
        report(num_pending + Math.max(delivered.consumer_seq - taken, 0));
      });
    });
  }

  /** Asks for more only as they are taken, and for many at once only while they are small. */
  async *#messages(consumer: Consumer): AsyncGenerator<JsMsg> {
    let count = Math.ceil(MOST_FETCHED_BYTES / this.session.messageLimit);
    while (!this.session.signal.aborted) {
      let largest = 1;
      for await (const message of await consumer.fetch({ max_messages: count, expires: FETCH_MS })) {
        largest = Math.max(largest, message.data.length);
        yield message;
      }
      count = Math.min(2 * count, MOST_FETCHED, Math.ceil(MOST_FETCHED_BYTES / largest));
    }
  }
}

async function create({ manager: { streams } }: Session, { runtime }: Node, config: Config): Promise<StreamInfo> {
  const num_replicas = runtime.program.manifest.cluster.streamReplicas;
  try {
    return await streams.add({ ...config, num_replicas, description: `Soma ${randomUUID()}` });
  } catch (cause) {
    if (hasCode(cause, NOT_CLUSTERED)) {
      const fix = "Run a NATS cluster, or take `stream_replicas` out of [cluster]";
      throw new ClusterError(`a lone NATS server cannot keep ${num_replicas} copies of a stream. ${fix}.`, { cause });
    }
    // Another node may have been creating it too.
    return streams.info(config.name).catch(() => Promise.reject(cause));
  }
}

function hasCode(error: unknown, code: number): boolean {
  return error instanceof JetStreamApiError && error.code === code;
}

/** Each batch is what arrived while the one before was being taken. No batch is under way once this has settled. */
async function inBatches<Item>(
  items: AsyncIterable<Item>,
  highWaterMark: number,
  take: (batch: Item[]) => Promise<void>,
): Promise<void> {
  let taking: Promise<void> | undefined;
  const sink = new Writable({
    objectMode: true,
    highWaterMark,
    writev(chunks, done): void {
      taking = take(chunks.map(({ chunk }) => chunk)).then(() => done(), done);
    },
  });
  await pipeline(items, sink).finally(() => taking);
}
