/**
 * Keeps two live nodes from having one id. Each answers on a subject made of its id, and so holds it exactly as long
 * as its connection: a node that was killed can start again at once, without waiting for a heartbeat to expire.
 */
import { RequestError, TimeoutError } from "@nats-io/transport-node";
import type { Node } from "./node";
import type { Session } from "./session";
import { ClusterError, tokenOf } from "./settings";

const ANSWER_MS = 2000;
const BEATS_BETWEEN_CHECKS = 5;

export async function claimNodeId(session: Session, node: Node, kind: string): Promise<void> {
  const subject = `soma.${tokenOf(node.name)}.claims.${kind}.${tokenOf(node.id)}`;
  session.connection.subscribe(subject, { callback: (error, question) => void (error ?? question.respond(node.run)) });
  const holder = await otherHolder(session, subject);
  if (holder !== undefined && holder !== node.run) throw taken(node);
  // The holder may have been too busy to answer, or out of reach. Of two that find each other later, one gives way.
  session.repeat(0, async () => {
    await session.pause(BEATS_BETWEEN_CHECKS * node.beat);
    if (((await otherHolder(session, subject)) ?? node.run) < node.run) throw taken(node);
  });
}

/** A connection that has died without closing answers nothing. */
async function otherHolder({ connection }: Session, subject: string): Promise<string | undefined> {
  try {
    return (await connection.request(subject, "", { timeout: ANSWER_MS })).string();
  } catch (error) {
    if (error instanceof TimeoutError || (error instanceof RequestError && error.isNoResponders())) return undefined;
    throw error;
  }
}

function taken({ id, name }: Node): ClusterError {
  const cause = "A copy of a data folder has the id of its original";
  return new ClusterError(
    `another live node of \`${name}\` has the id \`${id}\`. ${cause}: give this node its own with SOMA_NODE_ID.`,
  );
}
