/** Everything that a program stores: slots, machine instances, id counters and remembered values. */
import type { Body, Cell, Machine, Program, Slot } from "@soma/lang";
import type { Trace } from "../agents/trace";
import { cellsCalling, HORDE_BUILTINS } from "../builtin-use";
import type { Host } from "../host";
import type { Journal } from "../replication/journal";
import type { Address, Storage } from "../storage/storage";
import type { DeclaredTypes } from "../values/declared-types";
import type { Value } from "../values/value";
import { Decoder } from "./codec";
import { StoredList, StoredMap } from "./collections";
import { Counters } from "./counters";
import { Gate } from "./gate";
import { MachineState } from "./machine";
import { ListSlot, MapSlot, type SlotState } from "./slots";
import type { Transaction } from "./transaction";

/** What a cell can store without declaring it. */
export interface CellStores {
  readonly counter: StoredMap;
  readonly remembered: StoredMap;
}

/** Runs the code of a guard or an invariant. */
export type Evaluate = (body: Body, inputs: readonly (Value | undefined)[]) => Value;

export interface StateOptions {
  readonly transaction: Transaction;
  readonly types: DeclaredTypes;
  readonly host: Host;
  readonly evaluate: Evaluate;
  readonly trace: Trace;
  readonly journal: Journal | undefined;
}

const STORING_BUILTINS = ["next_id", "remember", "recall"];

/** Whether anything of the program outlives its process. */
export function storesDurably(program: Program): boolean {
  const { cells, machines, manifest } = program;
  const slots = [...cells.values()].flatMap((cell) => [...cell.slots.values()]);
  return (
    machines.length > 0 ||
    manifest.peers.size > 0 ||
    slots.some(isPersistent) ||
    cellsCalling(program, [...STORING_BUILTINS, ...HORDE_BUILTINS]).size > 0
  );
}

export class ProgramState {
  readonly transaction: Transaction;
  readonly host: Host;
  readonly trace: Trace;
  readonly gate: Gate;
  readonly counters = new Counters();
  readonly #evaluate: Evaluate;
  readonly #decoder: Decoder;
  readonly #slots = new Map<Slot, SlotState>();
  readonly #machines = new Map<Machine, MachineState>();
  readonly #stores = new Map<Cell, CellStores>();

  /** Creates the program's collections, so it needs a transaction that then commits. */
  constructor(program: Program, { transaction, types, host, evaluate, trace, journal }: StateOptions) {
    this.trace = trace;
    this.transaction = transaction;
    this.host = host;
    this.#evaluate = evaluate;
    this.#decoder = new Decoder(program);
    this.gate = new Gate(program, types, this);
    for (const cell of program.cells.values()) {
      for (const slot of cell.slots.values()) this.#slots.set(slot, this.#openSlot(slot, journal));
    }
    for (const machine of program.machines) this.#machines.set(machine, new MachineState(machine, this));
    for (const cell of cellsCalling(program, STORING_BUILTINS)) {
      const store = (role: Address["role"]): StoredMap => this.storedMap({ cell: cell.name, role, name: "" });
      this.#stores.set(cell, { counter: store("counter"), remembered: store("remembered") });
    }
  }

  slot(slot: Slot): SlotState {
    return this.#slots.get(slot) as SlotState;
  }

  machine(machine: Machine): MachineState {
    return this.#machines.get(machine) as MachineState;
  }

  storesOf(cell: Cell): CellStores {
    return this.#stores.get(cell) as CellStores;
  }

  storedMap(address: Address, storage: Storage = this.transaction.durable): StoredMap {
    const texts = this.transaction.essential(() => storage.map(address));
    return new StoredMap(texts, this.transaction, this.#decoder);
  }

  /** Evaluates a guard, an invariant or a rule. Nothing may be written meanwhile, not even by a lambda handed to it. */
  judge(body: Body, inputs: readonly (Value | undefined)[]): Value {
    this.transaction.assertWritable();
    this.transaction.judge = body.kind === "invariant" ? "an invariant" : `a ${body.kind}`;
    try {
      return this.#evaluate(body, inputs);
    } finally {
      this.transaction.judge = undefined;
    }
  }

  #openSlot(slot: Slot, journal: Journal | undefined): SlotState {
    const { transaction, gate } = this;
    const storage = isPersistent(slot) ? transaction.durable : transaction.transient;
    const address = addressOfSlot(slot);
    if (slot.shape === "map") {
      const stored = journal?.replicas.find((replica) => replica.slot === slot) ?? this.storedMap(address, storage);
      return new MapSlot(slot, storage.backend, stored, gate);
    }
    const texts = transaction.essential(() => storage.list(address));
    return new ListSlot(slot, storage.backend, new StoredList(texts, transaction, this.#decoder), gate);
  }
}

export function addressOfSlot({ cell, name }: Slot): Address {
  return { cell: cell.name, role: "slot", name };
}

export function isPersistent(slot: Slot): boolean {
  return slot.properties.has("persistent");
}
