/** Replicated slots and events between programs, over NATS JetStream. */
export { type Cluster, type ClusterOptions, type ClusterStatus, joinCluster } from "./cluster";
export { ClusterError } from "./errors";
export type { Member } from "./membership";
export type { ClusterLog } from "./node";
