/** What all of one node's links share. */
import type { HostedRuntime, Journal, Steps } from "@soma/runtime/hosting";

export type Program = HostedRuntime["program"];

/** Messages may hold text that another process chose. */
export interface ClusterLog {
  info(message: string): void;
  warn(message: string): void;
}

export interface Node {
  readonly runtime: HostedRuntime;
  readonly journal: Journal;
  /** The cluster's. */
  readonly name: string;
  readonly id: string;
  /** Tells this run of the node from any other with its id. */
  readonly run: string;
  /** Milliseconds between heartbeats. The other periods are multiples of it. */
  readonly beat: number;
  readonly log: ClusterLog;
  /** For what would be said of every message, or at every attempt. */
  warnOnce(message: string): void;
}

const STEPS_PER_TURN = 500;

/** Does a long job in many turns at the lock, so that requests get theirs in between. */
export async function workThrough({ runtime }: Node, steps: Steps, signal?: AbortSignal): Promise<void> {
  const turn = (): boolean => {
    for (let done = 0; done < STEPS_PER_TURN; done++) if (!steps()) return false;
    return true;
  };
  while (await runtime.transact(turn)) signal?.throwIfAborted();
}
