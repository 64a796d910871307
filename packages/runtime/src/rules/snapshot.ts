/** What step rules read through `old(…)`: a copy of their slots and machines, made as a step begins. */
import type { Machine, Rule, Slot } from "@soma/lang";
import { idText } from "../state/machine";
import { ListSlot, MapSlot, type SlotState } from "../state/slots";
import type { ProgramState } from "../state/state";
import type { Value } from "../values/value";

export class Snapshot {
  readonly #slots = new Map<Slot, SlotState>();
  readonly #instances = new Map<Machine, ReadonlyMap<string, Value>>();

  constructor(rules: readonly Rule[], state: ProgramState) {
    for (const slot of new Set(rules.flatMap(({ slots }) => [...slots]))) this.#slots.set(slot, copyOf(slot, state));
    for (const machine of new Set(rules.flatMap(({ machines }) => [...machines]))) {
      this.#instances.set(machine, new Map(state.machine(machine).walk()));
    }
  }

  slot(slot: Slot): SlotState {
    return this.#slots.get(slot) as SlotState;
  }

  instances(machine: Machine): ReadonlyMap<string, Value> {
    return this.#instances.get(machine) as ReadonlyMap<string, Value>;
  }

  status(machine: Machine, id: Value): Value {
    return this.instances(machine).get(idText(id)) ?? (machine.initial as string);
  }

  hasMoved(machine: Machine, id: Value): boolean {
    return this.instances(machine).has(idText(id));
  }
}

function copyOf(slot: Slot, state: ProgramState): SlotState {
  const live = state.slot(slot);
  if (live instanceof ListSlot) {
    const items = [...live.content()];
    const reads = { size: () => items.length, get: (at: number) => items[at] as Value, items: () => items };
    return new ListSlot(slot, live.backend, { ...reads, set: refuse, push: refuse, delete: refuse }, state.gate);
  }
  const content = live.content();
  const stored = {
    size: () => content.size,
    has: (key: string) => content.has(key),
    get: (key: string) => content.get(key),
    keys: () => [...content.keys()],
    values: () => content.values(),
    entries: () => content.entries(),
    walk: () => content.entries(),
  };
  return new MapSlot(slot, live.backend, { ...stored, set: refuse, delete: refuse }, state.gate);
}

function refuse(): never {
  throw new Error("the past cannot be changed");
}
