/** The `next_id` counters. A failed `try` keeps its draws, so they reach storage only when the invocation succeeds. */
import type { StoredMap } from "./collections";

const LAST_ID = "last_id";

export type Draws = ReadonlyMap<StoredMap, number>;

export class Counters {
  #drawn = new Map<StoredMap, number>();

  draw(counter: StoredMap): number {
    const id = (this.#drawn.get(counter) ?? (counter.get(LAST_ID) as number | undefined) ?? 0) + 1;
    this.#drawn.set(counter, id);
    return id;
  }

  snapshot(): Draws {
    return new Map(this.#drawn);
  }

  /** Forgets the draws made since a snapshot, or all of them. */
  restore(draws?: Draws): void {
    this.#drawn = new Map(draws);
  }

  save(): void {
    for (const [counter, id] of this.#drawn) counter.set(LAST_ID, id);
  }
}
