/** An operator's changes to one instance. They need no edge, but may not break what proofs rely on. */
import type { Machine, Program } from "@soma/lang";
import { nearest } from "@soma/lang/internal";
import { Engine } from "../engine/engine";
import { raise } from "../errors";
import { nodeHost } from "../host";
import { assertValid } from "../runtime";
import type { MachineState } from "../state/machine";
import { sqlite } from "../storage/sqlite/sqlite";
import type { RecordedTransition } from "../storage/storage";
import { preview } from "../values/display";
import { keepingRules } from "./rules";

export async function moveInstance(
  program: Program,
  directory: string,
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
  return migrate(program, directory, machine, (instances) => instances.migrate(id, to, "move"));
}

/** Puts an instance back in the initial state, as if never seen. Its history stays, as do its entries in slots. */
export function resetInstance(
  program: Program,
  directory: string,
  machine: Machine,
  id: string,
): Promise<RecordedTransition> {
  return migrate(program, directory, machine, (instances) => {
    if (!instances.hasMoved(id)) raise("not_found", `"${preview(id)}" has no stored state, so there is none to reset`);
    return instances.migrate(id, machine.initial as string, "reset");
  });
}

async function migrate(
  program: Program,
  directory: string,
  machine: Machine,
  change: (instances: MachineState) => RecordedTransition,
): Promise<RecordedTransition> {
  assertValid(program);
  const storage = sqlite(directory);
  try {
    const engine = await Engine.open(program, { storage, host: nodeHost() });
    return await engine.transact(() => keepingRules(engine, machine, () => change(engine.state.machine(machine))));
  } finally {
    storage.close();
  }
}
