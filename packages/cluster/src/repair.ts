/**
 * Finds what the stream has failed to carry. Nodes tell each other their digests, and each sends its keys again
 * for a part on which they differ by the same amount twice running: writes that are merely on their way change it.
 */
import { DIGEST_MODULUS, type Replica } from "@soma/runtime/hosting";
import { tokenOf } from "./names";
import { type Node, workThrough } from "./node";
import type { Session } from "./session";
import { readDigest, writeDigest } from "./wire";

const BEATS_BETWEEN_DIGESTS = 2;

/** A difference that no repair removes, such as a value that one program refuses, is tried ever more rarely. */
const BACK_OFF = 8;

interface Mismatch {
  readonly difference: number;
  readonly sightings: number;
  readonly repairAt: number;
}

export function startRepairs(session: Session, node: Node): void {
  const { runtime, journal, log } = node;
  const subject = `soma.${tokenOf(node.name)}.digests`;
  const subscription = session.connection.subscribe(subject);
  const mismatches = new Mismatches();

  session.repeat(BEATS_BETWEEN_DIGESTS * node.beat, async () => {
    const digests = await runtime.transact(() =>
      journal.replicas.map((replica) => ({ node: node.id, slot: replica.name, sums: replica.digest() })),
    );
    for (const digest of digests) session.connection.publish(subject, writeDigest(digest));
  });

  const compare = async (replica: Replica, other: string, theirs: readonly unknown[]): Promise<void> => {
    const ours = await runtime.transact(() => replica.digest());
    const parts = mismatches.lasting(JSON.stringify([other, replica.name]), ours, theirs);
    if (parts.size === 0) return;
    log.warn(
      `'${replica.name}' differs from node ${other}'s in ${parts.size} of ${ours.length} parts; sending those again`,
    );
    await workThrough(node, replica.resend(parts), session.signal);
  };

  void session.spawn(async () => {
    for await (const { data } of subscription) {
      const digest = readDigest(data);
      const replica = journal.replicas.find(({ name }) => name === digest?.slot);
      if (digest && replica) await compare(replica, digest.node, digest.sums);
    }
  });
}

class Mismatches {
  readonly #latest = new Map<string, ReadonlyMap<number, Mismatch>>();

  /** The parts that are due for a repair, given one more digest of a slot from one node. */
  lasting(source: string, ours: readonly number[], theirs: readonly unknown[]): Set<number> {
    const [before, now, due] = [this.#latest.get(source), new Map<number, Mismatch>(), new Set<number>()];
    for (const [part, sum] of ours.entries()) {
      // Sums wrap around, so their difference must too.
      const difference = (sum - Number(theirs[part]) + DIGEST_MODULUS) % DIGEST_MODULUS;
      if (difference === 0) continue;
      const earlier = before?.get(part);
      const { sightings, repairAt } = earlier?.difference === difference ? earlier : { sightings: 0, repairAt: 2 };
      if (sightings + 1 === repairAt) due.add(part);
      now.set(part, { difference, sightings: sightings + 1, repairAt: due.has(part) ? repairAt * BACK_OFF : repairAt });
    }
    this.#latest.set(source, now);
    return due;
  }
}
