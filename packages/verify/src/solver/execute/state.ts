/** All that is known at one point of the code. Paths that meet are merged into one state, and never enumerated. */
import type { Cell, Handler, Local } from "@soma/lang";
import { ite, or } from "../smt/logic";
import type { Term } from "../smt/term";
import { eitherStore, type Store } from "../values/tables";
import { ABSENT, UNIT } from "../values/value";

export interface State {
  /** The condition on which a run gets here. */
  readonly when: Term;
  readonly store: Store;
  /** Storage as the open step found it, which is what `old` reads. */
  readonly before: Store;
  /** What each open `try` returns to, outermost first. Entries past the open ones are stale. */
  readonly savepoints: readonly Store[];
  /** The variables of each call under way, outermost first. */
  readonly frames: readonly ReadonlyMap<Local, Term>[];
  /** Whether the router's own body has called each handler in this step. */
  readonly called: ReadonlyMap<Handler, Term>;
  /** The last `next_id` of each cell. Only a search keeps count. */
  readonly counters: ReadonlyMap<Cell, Term>;
}

/** One way of getting to a point, with the value that it brings. */
export interface Arrival {
  readonly state: State;
  readonly value: Term;
}

export function stateOn(store: Store): State {
  return { when: true, store, before: store, savepoints: [], frames: [], called: new Map(), counters: new Map() };
}

/** No run takes two of the ways. With none that a run can take, the result is the first, which no run reaches. */
export function join([first, ...others]: readonly [Arrival, ...Arrival[]]): Arrival {
  return others.reduce((joined, next) => either(next.state.when, next, joined), first);
}

/** `condition` holds on the first way and not on the second. */
export function either(condition: Term, a: Arrival, b: Arrival): Arrival {
  if (a.state.when === false) return b.state.when === false ? { state: b.state, value: UNIT } : b;
  if (b.state.when === false) return a;
  const [x, y] = [a.state, b.state];
  const state = {
    when: or(x.when, y.when),
    store: eitherStore(condition, x.store, y.store),
    before: eitherStore(condition, x.before, y.before),
    savepoints: pairs(x.savepoints, y.savepoints).map(([p, q]) => eitherStore(condition, p, q)),
    frames: pairs(x.frames, y.frames).map(([p, q]) => eitherMap(condition, p, q, ABSENT)),
    called: eitherMap(condition, x.called, y.called, false),
    counters: eitherMap(condition, x.counters, y.counters, 0n),
  };
  return { state, value: ite(condition, a.value, b.value) };
}

function pairs<Item>(a: readonly Item[], b: readonly Item[]): [Item, Item][] {
  return a.slice(0, b.length).map((item, at) => [item, b[at] as Item]);
}

function eitherMap<Key>(
  condition: Term,
  a: ReadonlyMap<Key, Term>,
  b: ReadonlyMap<Key, Term>,
  missing: Term,
): ReadonlyMap<Key, Term> {
  if (a === b) return a;
  const keys = new Set([...a.keys(), ...b.keys()]);
  return new Map([...keys].map((key) => [key, ite(condition, a.get(key) ?? missing, b.get(key) ?? missing)]));
}
