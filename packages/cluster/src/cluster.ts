/** Makes a hosted program a node: of its own cluster, if it replicates slots, and of the buses in its `[peers]`. */
import { randomUUID } from "node:crypto";
import { type HostedRuntime, type Leadership, scaleObjectionsOf } from "@soma/runtime/hosting";
import { destinationOf } from "./destination";
import { ClusterError } from "./errors";
import { Link } from "./link";
import { type Member, Membership } from "./membership";
import { checkedName, clusterNameOf } from "./names";
import { type ClusterLog, type Node, workThrough } from "./node";
import { Peer } from "./peer";
import { Replication } from "./replication";

export interface ClusterOptions {
  /** NATS addresses, in place of `seeds` under `[cluster]`. With none, slots stay on this node. */
  readonly seeds?: readonly string[] | undefined;
  /** In place of `node_id` under `[cluster]`, or of the id that is kept with the data. */
  readonly nodeId?: string | undefined;
  /** This node runs the ticks only while this leads too. By default it always may. */
  readonly candidacy?: Leadership | undefined;
  readonly log?: ClusterLog | undefined;
  /** Milliseconds between heartbeats, the same on all nodes. The default is 1000. */
  readonly heartbeat?: number | undefined;
}

interface PeerStatus {
  readonly label: string;
  readonly connected: boolean;
}

export interface ClusterStatus {
  readonly name: string;
  readonly node: string;
  /** Whether all of its links to NATS are up, and have caught up. */
  readonly connected: boolean;
  /** The node that runs the ticks, if any may. */
  readonly leader: string | undefined;
  readonly members: readonly Member[];
  readonly peers: readonly PeerStatus[];
  /** Messages that this node has yet to take, as of when it last heard from NATS. */
  readonly lag: number;
  /** Keys and events that it has yet to send. */
  readonly outbox: number;
}

export interface Cluster {
  /** For `startTicks`. It is advisory: both sides of a partition lead. */
  readonly leadership: Leadership;
  /** Starts to exchange events. Until then an `emit` stays local. */
  linkPeers(): Promise<void>;
  /** It never waits for the program's lock, so the outbox may be a moment out of date. */
  status(): ClusterStatus;
  /** Leaves, and sends what is in the outbox for as long as NATS takes it. Close the runtime afterwards. */
  close(): Promise<void>;
}

interface Linked<Kind> {
  readonly purpose: Kind;
  readonly link: Link;
}

const ALWAYS: Leadership = { leads: true, watch: () => () => undefined };
const SILENT: ClusterLog = { info() {}, warn() {} };
const SAMPLES_PER_BEAT = 4;

/**
 * Resolves once the slots have caught up, or NATS has turned out to be out of reach; the node then keeps trying.
 * It rejects with a `ClusterError` for what trying again would not mend, and then holds nothing open.
 */
export async function joinCluster(runtime: HostedRuntime, options: ClusterOptions = {}): Promise<Cluster> {
  const cluster = new JoinedCluster(await nodeOf(runtime, options), options);
  try {
    await cluster.join();
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

async function nodeOf(runtime: HostedRuntime, options: ClusterOptions): Promise<Node> {
  const { journal, program } = runtime;
  const { nodeId = program.manifest.cluster.nodeId, heartbeat: beat = 1000, log = SILENT } = options;
  const [objection] = scaleObjectionsOf(program);
  if (objection !== undefined) throw new ClusterError(`${objection}.`);
  if (!journal)
    throw new ClusterError("the program has no `scale { shard: … }` and no [peers], so nothing to exchange.");
  if (nodeId !== undefined) checkedName(nodeId, "a node's id", "Correct SOMA_NODE_ID, or `node_id` under [cluster]");
  const name = clusterNameOf(program);
  const id = await runtime.transact(() => journal.home.identify(nodeId));
  const warned = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!warned.has(message)) log.warn(message);
    warned.add(message);
  };
  return { runtime, journal, name, id, run: randomUUID(), beat, log, warnOnce };
}

class JoinedCluster implements Cluster {
  readonly leadership: Membership;
  readonly #candidacy: Leadership;
  readonly #slots: Linked<Replication> | undefined;
  readonly #peers: readonly Linked<Peer>[];
  readonly #stops: (() => void)[] = [];
  #outbox = 0;
  #sampling: Promise<unknown> | undefined;

  constructor(
    private readonly node: Node,
    { seeds, candidacy = ALWAYS }: ClusterOptions,
  ) {
    const { program } = node.runtime;
    const { replicas, mailbox } = node.journal;
    const linked = <Kind extends Peer | Replication>(purpose: Kind, addresses: readonly string[]): Linked<Kind> => ({
      purpose,
      link: new Link(node, destinationOf(addresses, program), purpose),
    });
    const addresses = replicas.length > 0 ? (seeds ?? program.manifest.cluster.seeds) : [];
    this.#candidacy = candidacy;
    this.leadership = new Membership(node, () => this.#self());
    this.#slots = addresses.length > 0 ? linked(new Replication(node, this.leadership), addresses) : undefined;
    this.#peers = [...program.manifest.peers].flatMap(([label, address]) =>
      mailbox ? linked(new Peer(node, mailbox, label), [address]) : [],
    );
  }

  async join(): Promise<void> {
    const { node, leadership } = this;
    if (node.journal.mailbox) node.journal.mailbox.isClosed = true;
    if (this.#slots) for (const replica of node.journal.replicas) await workThrough(node, replica.adopt());
    await this.#slots?.link.open();
    await this.#sample();
    const samples = setInterval(() => this.#sample(), node.beat / SAMPLES_PER_BEAT);
    this.#stops.push(
      () => clearInterval(samples),
      this.#candidacy.watch(() => leadership.reconsider()),
    );
    leadership.reconsider();
  }

  async linkPeers(): Promise<void> {
    const { mailbox } = this.node.journal;
    if (!mailbox?.isClosed) return;
    mailbox.isClosed = false;
    await Promise.all(this.#peers.map(({ link }) => link.open()));
  }

  status(): ClusterStatus {
    const { lag, outbox } = this.#self();
    const { leader, members } = this.leadership;
    const peers = this.#peers.map(({ purpose, link }) => ({ label: purpose.label, connected: link.isUp }));
    const connected = this.#links().every(({ link }) => link.isUp);
    return { name: this.node.name, node: this.node.id, connected, leader, members, peers, lag, outbox };
  }

  async close(): Promise<void> {
    await this.stop();
    await this.#sample();
    if (this.#outbox === 0 || this.#links().length === 0) return;
    const fate = "They wait for the next start, but for those of slots that are not [persistent], which are lost";
    this.node.log.warn(`stopping with keys or events that NATS has not taken: ${this.#outbox}. ${fate}.`);
  }

  async stop(): Promise<void> {
    const { mailbox } = this.node.journal;
    if (mailbox) mailbox.isClosed = false;
    for (const stop of this.#stops.splice(0)) stop();
    await Promise.all([this.#sampling, ...this.#links().map(({ link }) => link.close())]);
    this.leadership.close();
  }

  #self(): Member {
    const lag = this.#links().reduce((sum, { purpose }) => sum + purpose.lag, 0);
    return { id: this.node.id, schedules: this.#candidacy.leads, lag, outbox: this.#outbox };
  }

  #links(): Linked<Peer | Replication>[] {
    return [...(this.#slots ? [this.#slots] : []), ...this.#peers];
  }

  /** If storage fails, the links say so, and the last figure stands. */
  #sample(): Promise<unknown> {
    const { runtime, journal } = this.node;
    const measure = async (): Promise<void> => {
      this.#outbox = await runtime.transact(() => journal.depth).catch(() => this.#outbox);
      this.#sampling = undefined;
    };
    this.#sampling ??= measure();
    return this.#sampling;
  }
}
