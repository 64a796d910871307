/** An operator's changes to one instance. They need no edge, but may not break what proofs rely on. */
import { type Machine, nearest } from "@soma/lang";
import { raise } from "../errors";
import type { HostedRuntime } from "../runtime";
import type { RecordedTransition } from "../storage/storage";
import { preview } from "../values/display";
import { keepingRules } from "./rules";

export async function moveInstance(
  runtime: HostedRuntime,
  machine: Machine,
  id: string,
  to: string,
): Promise<RecordedTransition> {
  if (!machine.states.has(to)) {
    const states = [...machine.states.keys()];
    const near = nearest(to, states);
    const hint = near ? `Did you mean '${near}'?` : `Its states: ${states.join(", ")}`;
    raise("not_found", `machine '${machine.cell.name}.${machine.name}' has no state '${preview(to)}'. ${hint}`);
  }
  return runtime.transact((engine) =>
    keepingRules(engine, machine, () => engine.state.machine(machine).migrate(id, to, "move")),
  );
}

/** Puts an instance back in the initial state, as if never seen. Its history stays, as do its entries in slots. */
export function resetInstance(runtime: HostedRuntime, machine: Machine, id: string): Promise<RecordedTransition> {
  return runtime.transact((engine) => {
    const instances = engine.state.machine(machine);
    if (!instances.hasMoved(id)) raise("not_found", `"${preview(id)}" has no stored state, so there is none to reset`);
    return keepingRules(engine, machine, () => instances.migrate(id, machine.initial as string, "reset"));
  });
}
