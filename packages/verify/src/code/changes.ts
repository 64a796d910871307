/** Which slots and machines each piece of code may change, through whatever it calls. */
import type { Body, Machine, Slot } from "@soma/lang";
import { isSlotWrite } from "@soma/lang/internal";
import { remembered } from "../collections";
import { type CallGraph, type Code, SOME_LAMBDA } from "./call-graph";
import { hasNumber, itemsOf, type SharedSet, singleton, union } from "./shared-set";

export type Store = Slot | Machine;

export class Changes {
  readonly #numbers = new Map<Store, number>();
  readonly #changed = new Map<Code, SharedSet<Store>>();

  constructor(graph: CallGraph) {
    for (const members of graph.components) {
      let changed: SharedSet<Store>;
      for (const code of members) {
        for (const callee of graph.calleesOf(code)) changed = union(changed, this.#changed.get(callee));
        if (code === SOME_LAMBDA) continue;
        for (const store of changedDirectlyBy(code)) changed = union(changed, singleton(store, this.#numberOf(store)));
      }
      if (changed) for (const code of members) this.#changed.set(code, changed);
    }
  }

  mayChange(code: Code, store: Store): boolean {
    return hasNumber(this.#changed.get(code), this.#numberOf(store));
  }

  /** Those of the stores that the code may change. Either side may be thousands, so it goes through the smaller. */
  among(stores: ReadonlySet<Store>, code: Code): Store[] {
    const changed = this.#changed.get(code);
    return (changed?.size ?? 0) <= stores.size
      ? itemsOf(changed).filter((store) => stores.has(store))
      : [...stores].filter((store) => this.mayChange(code, store));
  }

  #numberOf(store: Store): number {
    return remembered(this.#numbers, store, () => this.#numbers.size);
  }
}

export function changedDirectlyBy({ slotAccesses, calls }: Body): Store[] {
  const stores: Store[] = slotAccesses.filter(isSlotWrite).map(({ slot }) => slot);
  for (const { transition } of calls) if (transition) stores.push(transition.machine);
  return stores;
}
