/** The arithmetic of costs. An amount is an upper bound unless an obstacle stands in the way of proving it. */
import type { Span } from "../source/source-file";

/** Why a cost is not known. */
export interface Obstacle {
  readonly reason: string;
  /** The opening of a sentence that says what to write. */
  readonly remedy: string;
  readonly span: Span | undefined;
}

/** With an obstacle, `known` takes each unknown count as 1: it can show an excess, but never prove a bound. */
export interface Amount {
  readonly known: bigint;
  readonly obstacle: Obstacle | undefined;
}

/** Tokens of replies, and milliseconds of waiting. */
export type Measure = "tokens" | "latency";

const MAX_AMOUNT = 2n ** 63n - 1n;

const TOO_LARGE: Obstacle = { reason: "the total is past 2^63 − 1", remedy: "Lower the loop bounds", span: undefined };

export const NOTHING: Amount = { known: 0n, obstacle: undefined };

export function exactly(known: bigint): Amount {
  return amountOf(known < 0n ? 0n : known, undefined);
}

export function unknown(obstacle: Obstacle): Amount {
  return { known: 0n, obstacle };
}

export function isFree({ known, obstacle }: Amount): boolean {
  return known === 0n && !obstacle;
}

export function plus(first: Amount, second: Amount): Amount {
  if (isFree(second)) return first;
  return amountOf(first.known + second.known, first.obstacle ?? second.obstacle);
}

export function dearer(first: Amount, second: Amount): Amount {
  if (isFree(second)) return first;
  const { known } = first.known > second.known ? first : second;
  return { known, obstacle: first.obstacle ?? second.obstacle };
}

/** An obstacle in place of the count says that the count is unknown, which matters only if there is a cost. */
export function times(amount: Amount, count: bigint | Obstacle): Amount {
  if (isFree(amount)) return NOTHING;
  if (typeof count !== "bigint") return { known: amount.known, obstacle: amount.obstacle ?? count };
  return count <= 0n ? NOTHING : amountOf(amount.known * count, amount.obstacle);
}

function amountOf(known: bigint, obstacle: Obstacle | undefined): Amount {
  return known > MAX_AMOUNT ? unknown(obstacle ?? TOO_LARGE) : { known, obstacle };
}
