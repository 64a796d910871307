/**
 * What ties a table's `len` and `sum` to its entries. Take away the entries at the named keys, counting equal keys
 * once: what is left has a length of at least 0, and a sum that is 0 unless some entry has that sum's sign.
 */
import type { Origin } from "../execute/journal";
import { and, atMost, equals, implies, ite, less, minus, not, plus } from "../smt/logic";
import { isNode, type Node, type Term, variable } from "../smt/term";
import { holdsInts, isPresent, type Place, share, type Table, tableIn } from "../values/tables";

interface Aggregate {
  readonly place: Place;
  readonly table: Table;
  readonly when: Term;
  /** Keys of a negative and of a positive entry, if the sum matters; and of any entry, if only the length does. */
  readonly witnesses: readonly Term[];
  readonly hasSum: boolean;
}

/** Counting equal keys once takes a term for each pair. */
const MAX_KEYS = 16;

export class Aggregates {
  readonly #all: Aggregate[] = [];

  constructor(origins: readonly Origin[], places: ReadonlySet<Place>, mentioned: ReadonlySet<Node>) {
    // Only a table that has just become arbitrary needs them: writes keep its aggregates exact from then on.
    const isUsed = (term: Term): boolean => isNode(term) && term.kind === "variable" && mentioned.has(term);
    for (const { state } of origins) {
      for (const place of places) {
        const table = tableIn(state.store, place);
        const hasSum = holdsInts(place) && isUsed(table.sum);
        if ((!hasSum && !isUsed(table.size)) || this.#all.some((known) => known.table === table)) continue;
        const witnesses = hasSum ? [variable("Int"), variable("Int")] : [variable("Int")];
        this.#all.push({ place, table, when: state.when, witnesses, hasSum });
      }
    }
  }

  /** More keys at which to assume the rules and invariants. */
  get witnesses(): Term[] {
    return this.#all.flatMap(({ witnesses }) => witnesses);
  }

  factsAt(keys: readonly Term[]): Term[] {
    const witnesses = new Set(this.witnesses);
    const named = keys.filter((key) => !witnesses.has(key)).slice(0, MAX_KEYS);
    const isFirst = named.map((key, at) => and(...named.slice(0, at).map((earlier) => not(equals(earlier, key)))));
    return this.#all.map((aggregate) => implies(aggregate.when, factsOf(aggregate, named, isFirst)));
  }
}

function factsOf(
  { place, table, witnesses, hasSum }: Aggregate,
  keys: readonly Term[],
  isFirst: readonly Term[],
): Term {
  const rest = (total: Term, part: (key: Term) => Term): Term =>
    minus(total, plus(...keys.map((key, at) => ite(isFirst[at] as Term, part(key), 0n))));
  const isOther = (key: Term): Term =>
    and(isPresent(place, table, key), ...keys.map((named) => not(equals(named, key))));
  const length = rest(table.size, (key) => ite(isPresent(place, table, key), 1n, 0n));
  const [first, second] = witnesses as [Term, Term];
  const ofLength = and(atMost(0n, length), implies(less(0n, length), isOther(first)));
  if (!hasSum) return ofLength;
  const sum = rest(table.sum, (key) => share(place, table, key));
  return and(
    ofLength,
    implies(equals(length, 0n), equals(sum, 0n)),
    implies(less(sum, 0n), less(share(place, table, first), 0n)),
    implies(less(0n, sum), less(0n, share(place, table, second))),
  );
}
