/** The `next_id` counters. A failed `try` keeps its draws, so they reach storage only when the step succeeds. */
import type { StoredMap } from "./collections";

const LAST_ID = "last_id";

export class Counters {
  readonly #drawn = new Map<StoredMap, number>();

  draw(counter: StoredMap): number {
    const id = (this.#drawn.get(counter) ?? (counter.get(LAST_ID) as number | undefined) ?? 0) + 1;
    this.#drawn.set(counter, id);
    return id;
  }

  forget(): void {
    // Clearing allocates, even if there is nothing to clear.
    if (this.#drawn.size > 0) this.#drawn.clear();
  }

  save(): void {
    for (const [counter, id] of this.#drawn) counter.set(LAST_ID, id);
  }
}
