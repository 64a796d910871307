/** Machine instances as an operator looks at them, beside whatever is running. */
import type { Machine } from "@soma/lang";
import { addressOfMachine } from "../state/machine";
import type { RecordedTransition } from "../storage/storage";
import { openReader } from "./access";

/** Each answer is committed data, and costs the same however many instances there are. */
export interface InstanceView {
  /** The states that hold instances, those that the machine has lost included. An id never seen is not counted. */
  occupancy(machine: Machine): Map<string, number>;
  status(machine: Machine, id: string): string;
  /** Oldest first; with a limit, only the latest steps. */
  history(machine: Machine, id: string, limit?: number): RecordedTransition[];
  /** Of any instance, newest first. Steps that other machines have long since overtaken are left out. */
  latestSteps(machine: Machine, limit: number): RecordedTransition[];
  close(): void;
}

/** Bounds the search for the steps of a quiet machine among those of a busy one. */
const RECENT_STEPS = 10_000;

/** Opens a read-only connection to the data under a project's folder. If there is none yet, the view stays empty. */
export async function viewData(directory: string): Promise<InstanceView> {
  const reader = await openReader(directory);
  return {
    occupancy: (machine) =>
      new Map(reader.occupancy(addressOfMachine(machine)).map(([text, count]) => [JSON.parse(text), count])),
    status(machine, id) {
      const text = reader.entry(addressOfMachine(machine), id);
      return text === undefined ? machine.initial : JSON.parse(text);
    },
    history: (machine, id, limit = -1) => reader.history(addressOfMachine(machine), id, limit),
    latestSteps: (machine, limit) => reader.latestSteps(addressOfMachine(machine), limit, RECENT_STEPS),
    close: () => reader.close(),
  };
}
