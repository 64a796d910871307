/**
 * Names that a connection holds by listening on a subject, and so holds exactly as long as NATS keeps it open. A node
 * that was killed can thus start again at once, without waiting for a heartbeat to expire.
 */
import { RequestError, TimeoutError } from "@nats-io/transport-node";
import { ClusterError } from "./errors";
import { tokenOf } from "./names";
import type { Node } from "./node";
import type { Session } from "./session";

const ANSWER_MS = 2000;
const BEATS_BETWEEN_CHECKS = 5;
const LANES = 4;

/** `silent` is a holder that is busy, or whose connection has died without closing. */
type Holder = "none" | "silent" | { readonly run: string };

/** Keeps two live nodes from having one id. */
export async function claimNodeId(session: Session, node: Node, kind: string): Promise<void> {
  const subject = subjectOf(node, kind);
  session.connection.subscribe(subject, { callback: (error, question) => void (error ?? question.respond(node.run)) });
  const liveHolder = async (): Promise<string> => {
    const holder = await holderOf(session, subject, ANSWER_MS);
    return typeof holder === "object" ? holder.run : node.run;
  };
  if ((await liveHolder()) !== node.run) throw taken(node);
  // The holder may have been too busy to answer, or out of reach. Of two that find each other later, one gives way.
  session.repeat(0, async () => {
    await session.pause(BEATS_BETWEEN_CHECKS * node.beat);
    if ((await liveHolder()) < node.run) throw taken(node);
  });
}

/**
 * A connection that this node has given up may still deliver what was sent on it. So each connection publishes under a
 * *lane* that no other open one holds, and a late message cannot take the place of a newer one in the stream.
 */
export async function claimLane(session: Session, node: Node): Promise<number> {
  const subjectOfLane = (lane: number): string => subjectOf(node, `lane${lane}`);
  const holders = await Promise.all(
    Array.from({ length: LANES }, (_, lane) => holderOf(session, subjectOfLane(lane), node.beat)),
  );
  // All seem held while someone listens to every subject, as with `nats sub '>'`, which must not stop the node.
  const lane = holders.includes("none") ? holders.indexOf("none") : LANES;
  session.connection.subscribe(subjectOfLane(lane), { callback: () => undefined });
  return lane;
}

function subjectOf({ name, id }: Node, kind: string): string {
  return `soma.${tokenOf(name)}.claims.${kind}.${tokenOf(id)}`;
}

/** It asks the other connections only. */
async function holderOf({ connection }: Session, subject: string, timeout: number): Promise<Holder> {
  try {
    return { run: (await connection.request(subject, "", { timeout })).string() };
  } catch (error) {
    if (error instanceof TimeoutError) return "silent";
    if (error instanceof RequestError && error.isNoResponders()) return "none";
    throw error;
  }
}

function taken({ id, name }: Node): ClusterError {
  const cause = "A copy of a data folder has the id of its original, as has a second server on one folder";
  return new ClusterError(
    `another live node of \`${name}\` has the id \`${id}\`. ${cause}: give this node its own with SOMA_NODE_ID.`,
  );
}
