/** The builtins that use a cell's stored state, or its transaction. `transition` and `delegate` are lowered specially. */
import type { Cell, Program } from "@soma/lang";
import { machineFor } from "@soma/lang/internal";
import type { Implementation } from "../builtins/implementation";
import { raise } from "../errors";
import type { MachineState } from "../state/machine";
import type { ProgramState } from "../state/state";
import { keyText } from "../values/access";
import { type DeclaredTypes, Misfit } from "../values/declared-types";
import { display } from "../values/display";
import type { Value } from "../values/value";
import type { Events } from "./events";

export interface Stateful {
  readonly program: Program;
  readonly state: ProgramState;
  readonly types: DeclaredTypes;
  readonly events: Events;
}

export function stateBuiltin(
  name: string,
  cell: Cell,
  { program, state, types, events }: Stateful,
): Implementation | undefined {
  const declared = machineFor(cell, program);
  const machine: MachineState | undefined = declared && state.machine(declared);
  switch (name) {
    case "next_id":
      return () => state.counters.draw(state.storesOf(cell).counter);
    case "get_status":
      return (id: Value) => (machine ?? noMachine(name, program)).status(id);
    case "has_state":
      return (id: Value) => machine?.hasMoved(id) ?? false;
    case "valid_transitions":
      return (id: Value) => machine?.targets(id) ?? [];
    case "transition":
      return () => noMachine(name, program);
    case "recall":
      return (key: Value) => state.storesOf(cell).remembered.get(keyText(key)) ?? null;
    case "remember":
      return (key: Value, value: Value) => {
        const storable = types.slotValue(undefined)(value);
        if (storable instanceof Misfit) raise("type", `remember() ${storable.problem}`);
        state.storesOf(cell).remembered.set(keyText(key), storable);
        return null;
      };
    case "publish":
      return (stream: Value, data: Value) => {
        events.publish(display(stream), data);
        return null;
      };
    default:
      return undefined;
  }
}

function noMachine(builtin: string, { machines }: Program): never {
  const why = machines.length === 0 ? "the program has none" : "this cell has none while the program has several";
  return raise("type", `${builtin}() needs a state machine, and ${why}`);
}
