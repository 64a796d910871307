/** A change that has not been made yet, as an invariant sees it. */
import type { Value } from "../values/value";
import type { SlotState } from "./slots";

export class Proposal {
  constructor(
    /** Absent for a transition in a cell that has no slots. */
    readonly target: SlotState | undefined,
    readonly key: string | number,
    readonly value: Value,
    /** How many entries the target gains. Asked only by an invariant that needs it, since it costs a read. */
    private readonly growth: () => number,
    /** For a transition, the state it enters. */
    readonly nextStatus?: string,
  ) {}

  get slotName(): string {
    return this.target?.slot.name ?? "status";
  }

  /** What a slot will hold under the key. */
  entryOf(slot: SlotState): Value {
    return slot === this.target ? this.value : slot.get(this.key);
  }

  /** How many entries a slot will have. */
  sizeOf(slot = this.target): number {
    return (slot?.size() ?? 0) + (slot === this.target ? this.growth() : 0);
  }
}
