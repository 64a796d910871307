/** Who is alive, by heartbeats in a bucket that forgets them, and so who runs the ticks: the lowest id that may. */
import { type KV, Kvm } from "@nats-io/kv";
import type { Leadership } from "@soma/runtime/hosting";
import { nameOfToken, tokenOf } from "./names";
import type { Node } from "./node";
import type { Session } from "./session";
import { fieldsOf } from "./wire";

export interface Member {
  readonly id: string;
  /** Whether it would run the ticks. */
  readonly schedules: boolean;
  /** Messages of the streams that it has yet to take. */
  readonly lag: number;
  /** Keys and events that it has yet to send. */
  readonly outbox: number;
}

const BEATS_TO_LIVE = 4;

/** After NATS was away, the others need this long to return. Leading meanwhile would run the ticks on every node. */
const BEATS_TO_RETURN = 2;

export class Membership implements Leadership {
  leads = false;
  readonly #listeners = new Set<(leads: boolean) => void>();
  #others: readonly Member[] = [];
  #forgetting: NodeJS.Timeout | undefined;
  #bucket: KV | undefined;

  constructor(
    private readonly node: Node,
    private readonly self: () => Member,
  ) {}

  /** In the order of their ids. A node that is cut off sees only itself. */
  get members(): Member[] {
    return [this.self(), ...this.#others].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  get leader(): string | undefined {
    return this.members.find(({ schedules }) => schedules)?.id;
  }

  watch(listener: (leads: boolean) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once it has seen who is there. Expiry sends no event, so the bucket is polled. */
  async begin(session: Session): Promise<void> {
    const { name, beat, runtime } = this.node;
    const bucketName = `soma_nodes_${tokenOf(name)}`;
    const settings = { ttl: BEATS_TO_LIVE * beat, replicas: runtime.program.manifest.cluster.streamReplicas };
    const bucket = await new Kvm(session.stream).create(bucketName, settings);
    this.#bucket = bucket;
    let beats = 0;
    const pulse = async (): Promise<void> => {
      if (this.#bucket !== bucket) return;
      await bucket.put(tokenOf(this.node.id), JSON.stringify(this.self()));
      const seen = await this.#read(session, bucket, bucketName);
      const awaited = beats++ < BEATS_TO_RETURN ? this.#others : [];
      this.#see([...seen, ...awaited.filter(({ id }) => !seen.some((member) => member.id === id))]);
    };
    await pulse();
    session.repeat(0, () => session.pause(beat).then(pulse));
  }

  /** Lets a successor take the lead without waiting for the heartbeat to expire. */
  async leave(): Promise<void> {
    const bucket = this.#bucket;
    this.#bucket = undefined;
    this.close();
    await bucket?.delete(tokenOf(this.node.id));
  }

  reconsider(): void {
    const leads = this.leader === this.node.id;
    if (leads === this.leads) return;
    this.leads = leads;
    for (const listener of [...this.#listeners]) listener(leads);
  }

  close(): void {
    clearTimeout(this.#forgetting);
    this.#listeners.clear();
  }

  /** The bucket's own listing would make a consumer for each poll. */
  async #read({ manager }: Session, bucket: KV, bucketName: string): Promise<Member[]> {
    const { state } = await manager.streams.info(`KV_${bucketName}`, { subjects_filter: ">" });
    const keys = Object.keys(state.subjects ?? {}).map((subject) => subject.slice(`$KV.${bucketName}.`.length));
    const entries = await Promise.all(keys.map((key) => bucket.get(key)));
    return entries.flatMap((entry) => {
      if (entry?.operation !== "PUT" || entry.key === tokenOf(this.node.id)) return [];
      const { schedules, lag, outbox } = fieldsOf(entry.string());
      return { id: nameOfToken(entry.key), schedules: schedules === true, lag: Number(lag), outbox: Number(outbox) };
    });
  }

  #see(others: readonly Member[]): void {
    const { log, beat } = this.node;
    const idsOf = (members: readonly Member[]): string[] => members.map(({ id }) => id);
    const [before, after] = [idsOf(this.#others), idsOf(others)];
    for (const id of after) if (!before.includes(id)) log.info(`node ${id} is in the cluster`);
    for (const id of before) if (!after.includes(id)) log.info(`node ${id} is gone, or out of reach`);
    this.#others = others;
    clearTimeout(this.#forgetting);
    if (others.length > 0) this.#forgetting = setTimeout(() => this.#lapse(), BEATS_TO_LIVE * beat);
    this.reconsider();
  }

  /** A handler that held the process for that long says nothing about the others, so a poll gets one more chance. */
  #lapse(): void {
    this.#forgetting = setTimeout(() => this.#see([]), this.node.beat);
  }
}
