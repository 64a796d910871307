/**
 * What a stretch of a task's code may do, and on which side of a pause: the point at which a model call or a vote
 * commits the step. Each fact holds on some path, and comes with one place that shows it.
 */
import type { Slot } from "../model/program";
import type { Span } from "../source/source-file";

type Places = ReadonlyMap<Slot, Span>;

export interface Trail {
  readonly pause?: Span | undefined;
  /** A write, a `transition` or an `emit`. */
  readonly change?: Span | undefined;
  /** A change with a pause after it. */
  readonly committed?: Span | undefined;
  /** A `transition` with no pause after it yet. */
  readonly transition?: Span | undefined;
  readonly ensure?: Span | undefined;
  /** An `ensure` with a pause before it. */
  readonly lateEnsure?: Span | undefined;
  readonly reads: Places;
  /** Unlike the rest, these are on every path. */
  readonly sureReads: Places;
  /** Reads with a pause after them, and no other read of the slot after that. */
  readonly staleReads: Places;
  /** Writes with no read of the slot before them. */
  readonly blindWrites: Places;
  /** Writes with a pause before them, and no read of the slot in between. */
  readonly lateWrites: Places;
}

const NOWHERE: Places = new Map();

export const NO_TRAIL: Trail = {
  reads: NOWHERE,
  sureReads: NOWHERE,
  staleReads: NOWHERE,
  blindWrites: NOWHERE,
  lateWrites: NOWHERE,
};

export function reading(slot: Slot, span: Span): Trail {
  const reads = new Map([[slot, span]]);
  return { ...NO_TRAIL, reads, sureReads: reads };
}

export function writing(slot: Slot, span: Span): Trail {
  return { ...NO_TRAIL, change: span, blindWrites: new Map([[slot, span]]) };
}

export function either(first: Trail, second: Trail): Trail {
  if (first === second) return first;
  return {
    pause: first.pause ?? second.pause,
    change: first.change ?? second.change,
    committed: first.committed ?? second.committed,
    transition: first.transition ?? second.transition,
    ensure: first.ensure ?? second.ensure,
    lateEnsure: first.lateEnsure ?? second.lateEnsure,
    reads: union(first.reads, second.reads),
    sureReads: new Map([...first.sureReads].filter(([slot]) => second.sureReads.has(slot))),
    staleReads: union(first.staleReads, second.staleReads),
    blindWrites: union(first.blindWrites, second.blindWrites),
    lateWrites: union(first.lateWrites, second.lateWrites),
  };
}

export function inTurn(first: Trail, second: Trail): Trail {
  if (first === NO_TRAIL || second === NO_TRAIL) return first === NO_TRAIL ? second : first;
  const stillBlind = without(second.blindWrites, first.sureReads);
  const stillStale = without(second.pause ? first.reads : first.staleReads, second.sureReads);
  return {
    pause: first.pause ?? second.pause,
    change: first.change ?? second.change,
    committed: first.committed ?? second.committed ?? (second.pause && first.change),
    transition: second.transition ?? (second.pause ? undefined : first.transition),
    ensure: first.ensure ?? second.ensure,
    lateEnsure: first.lateEnsure ?? second.lateEnsure ?? (first.pause && second.ensure),
    reads: union(first.reads, second.reads),
    sureReads: union(first.sureReads, second.sureReads),
    staleReads: union(stillStale, second.staleReads),
    blindWrites: union(first.blindWrites, stillBlind),
    lateWrites: union(union(first.lateWrites, second.lateWrites), first.pause ? stillBlind : NOWHERE),
  };
}

function union(first: Places, second: Places): Places {
  if (first.size === 0) return second;
  const added = without(second, first);
  return added.size === 0 ? first : new Map([...first, ...added]);
}

function without(places: Places, removed: Places): Places {
  return removed.size === 0 ? places : new Map([...places].filter(([slot]) => !removed.has(slot)));
}
