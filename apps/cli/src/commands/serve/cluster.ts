/** Decides whether a server joins others. Only then is the code for that loaded. */
import type { Program } from "@soma/lang";
import { printable, replicatedSlotsOf } from "@soma/lang/internal";
import { type JoinCluster, type Log, StartError } from "@soma/server";

/** `--join`, else `SOMA_SEEDS`, else `soma.toml`. A program that replicates nothing has none. */
export function seedsFor(program: Program, join: string | undefined, log: Log): readonly string[] {
  const listed = (join ?? process.env.SOMA_SEEDS ?? "").split(/[\s,]+/).filter((address) => address !== "");
  const seeds = listed.length > 0 ? listed : program.manifest.cluster.seeds;
  if (seeds.length === 0 || replicatedSlotsOf(program).length > 0) return seeds;
  log.warn({}, "no cluster is joined, since the program replicates no slot. Name one in `scale { shard: … }`.");
  return [];
}

export function clusterFor(program: Program, seeds: readonly string[], log: Log): JoinCluster | undefined {
  if (seeds.length === 0 && program.manifest.peers.size === 0) return undefined;
  return async (runtime, candidacy) => {
    const { ClusterError, joinCluster } = await import("@soma/cluster");
    const refuse = (error: unknown): never => {
      throw error instanceof ClusterError ? new StartError(printable(error.message), { cause: error }) : error;
    };
    const cluster = await joinCluster(runtime, {
      seeds,
      candidacy,
      nodeId: process.env.SOMA_NODE_ID || undefined,
      log: {
        info: (message) => log.info({ cluster: true }, printable(message)),
        warn: (message) => log.warn({ cluster: true }, printable(message)),
      },
    }).catch(refuse);
    return {
      leadership: cluster.leadership,
      linkPeers: () => cluster.linkPeers().catch(refuse),
      status: () => cluster.status(),
      close: () => cluster.close(),
    };
  };
}
