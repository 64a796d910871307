/** What a service needs of a cluster. `joinCluster` of `@soma/cluster` gives it, and whoever serves passes that in. */
import type { HostedRuntime, Leadership } from "@soma/runtime/hosting";

/** `candidacy` says whether this server would run the ticks if it were alone. */
export type JoinCluster = (runtime: HostedRuntime, candidacy: Leadership) => Promise<Cluster>;

export interface Cluster {
  readonly leadership: Leadership;
  linkPeers(): Promise<void>;
  status(): ClusterStatus;
  close(): Promise<void>;
}

export interface ClusterStatus extends Backlog {
  readonly name: string;
  readonly node: string;
  readonly connected: boolean;
  readonly leader: string | undefined;
  readonly members: readonly (Backlog & { readonly id: string })[];
  readonly peers: readonly { readonly label: string; readonly connected: boolean }[];
}

interface Backlog {
  /** Messages that a node has yet to take. */
  readonly lag: number;
  /** Keys and events that it has yet to send. */
  readonly outbox: number;
}
