/** The token counts of the hordes that are being worked on. Rounds change them without the lock, so they are in memory. */
import { Ceiling } from "../agents/budget";
import type { FoundHorde, HordeStores } from "./store";

export class Ceilings {
  /** A ceiling is held by its horde's run, and by the ceilings right below it. */
  readonly #held = new Map<string, { readonly ceiling: Ceiling; holders: number }>();

  constructor(private readonly stores: HordeStores) {}

  find(id: string): Ceiling | undefined {
    return this.#held.get(id)?.ceiling;
  }

  /** Needs a transaction. */
  hold(id: string): Ceiling {
    const entry = this.#held.get(id) ?? { ceiling: this.#load(id), holders: 0 };
    entry.holders++;
    this.#held.set(id, entry);
    return entry.ceiling;
  }

  release(id: string): void {
    const entry = this.#held.get(id);
    if (!entry || --entry.holders > 0) return;
    this.#held.delete(id);
    if (entry.ceiling.parent) this.release(entry.ceiling.parent.horde);
  }

  /** Stores what it and its ancestors have counted. Needs a transaction. */
  save({ lineage }: Ceiling): void {
    for (const { horde: id, used, isExhausted } of lineage) {
      const { store, horde } = this.stores.find(id) as FoundHorde;
      const stopped = horde.stopped ?? (isExhausted && !horde.isClosed ? "exhausted" : null);
      if (used > horde.tokens || stopped !== horde.stopped) store.save(id, { ...horde, tokens: used, stopped });
    }
  }

  #load(id: string): Ceiling {
    const { parent, budget, tokens, stopped } = (this.stores.find(id) as FoundHorde).horde;
    const ceiling = new Ceiling(id, parent !== null && this.stores.find(parent) ? this.hold(parent) : undefined);
    return Object.assign(ceiling, { limit: budget ?? Infinity, used: tokens, isExhausted: stopped === "exhausted" });
  }
}
