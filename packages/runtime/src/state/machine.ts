/** The instances of one state machine, and the only way in which they move. */
import type { Edge, Machine } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import { raise } from "../errors";
import type { Address, RecordedTransition } from "../storage/storage";
import { condition } from "../values/compare";
import { describe, preview } from "../values/display";
import { layoutOf, SomaMap } from "../values/map";
import { isInt, type Value, Variant } from "../values/value";
import type { StoredMap } from "./collections";
import type { ProgramState } from "./state";

/** The variables of the code that calls `transition`; one that is unset is `undefined`. */
export type GuardVariables = readonly (readonly [name: string, value: Value | undefined])[];

const TRANSITION = layoutOf(["id", "from", "to"]);

export function addressOfMachine({ cell, name }: Machine): Address {
  return { cell: cell.name, role: "machine", name };
}

export class MachineState {
  /** By source state, and for `*` under `undefined`; each with its place in the source. */
  readonly #edges = new Map<string | undefined, { readonly edge: Edge; readonly order: number }[]>();
  /** Worked out for a state when it is first left. */
  readonly #exitsOf = new Map<string, readonly Edge[]>();
  readonly #address: Address;
  readonly #instances: StoredMap;

  constructor(
    private readonly machine: Machine,
    private readonly state: ProgramState,
  ) {
    this.#address = addressOfMachine(machine);
    this.#instances = state.storedMap(this.#address);
    for (const [order, edge] of machine.edges.entries()) {
      if (!this.#edges.has(edge.from)) this.#edges.set(edge.from, []);
      this.#edges.get(edge.from)?.push({ edge, order });
    }
  }

  status(id: Value): string {
    return (this.#instances.get(idText(id)) ?? this.machine.initial) as string;
  }

  /** Each stored instance with its state, without loading them all. */
  walk(): Iterable<[id: string, state: Value]> {
    return this.#instances.walk();
  }

  hasMoved(id: Value): boolean {
    return this.#instances.has(idText(id));
  }

  targets(id: Value): string[] {
    return this.#exits(this.status(id)).map(({ to }) => to);
  }

  transition(instance: Value, expected: Value | undefined, target: Value, variables: GuardVariables): SomaMap {
    const [id, to] = [idText(instance), stateName(target)];
    const from = this.status(id);
    const claimed = expected === undefined ? from : stateName(expected);
    const edge = claimed === from ? this.#exits(from).find((exit) => exit.to === to) : undefined;
    if (!edge) {
      const situation = `Current state: '${from}'. Valid targets: [${this.targets(id).join(", ")}]`;
      raise("invalid_transition", `invalid transition: ${preview(claimed)} → ${preview(to)}. ${situation}`);
    }
    this.#checkGuard(
      edge,
      new Map<string, Value | undefined>([...variables, ["_id", id], ["_from", from], ["_to", to]]),
      from,
    );
    this.#enter(id, from, to, "transition");
    this.state.trace.record("Transition", { instance: id, from, to });
    return new SomaMap(TRANSITION, [id, from, to]);
  }

  /** An operator's change, which needs no edge and asks no guard. A reset leaves the instance as one never seen. */
  migrate(id: string, to: string, cause: "move" | "reset"): RecordedTransition {
    return this.#enter(id, this.status(id), to, cause);
  }

  /** Whether an instance may go from one state to another, guards aside. */
  hasEdge(from: string, to: string): boolean {
    return this.#exits(from).some((edge) => edge.to === to);
  }

  #enter(id: string, from: string, to: string, cause: RecordedTransition["cause"]): RecordedTransition {
    const { gate, transaction, host } = this.state;
    gate.admitTransition(this.machine.cell, id, to);
    if (cause === "reset") this.#instances.delete(id);
    else this.#instances.set(id, to);
    const step = { id, from, to, at: host.now(), cause };
    transaction.write(() => transaction.durable.recordTransition(this.#address, step));
    return step;
  }

  #checkGuard({ guard, to }: Edge, variables: ReadonlyMap<string, Value | undefined>, from: string): void {
    if (!guard) return;
    const inputs = guard.inputs.map(({ name }) => variables.get(name));
    if (condition(this.state.judge(guard, inputs))) return;
    raise(
      "guard_failed",
      `guard failed for transition ${from} → ${to}: \`${oneLineTextOf(guard.block.span)}\` is false`,
    );
  }

  /** In source order. An instance stored in a state that the machine has since lost has none. */
  #exits(from: string): readonly Edge[] {
    if (!this.machine.states.has(from)) return [];
    const exits = this.#exitsOf.get(from) ?? this.#findExits(from);
    this.#exitsOf.set(from, exits);
    return exits;
  }

  #findExits(from: string): Edge[] {
    const wildcards = this.#edges.get(undefined)?.filter(({ edge }) => !edge.except.has(from)) ?? [];
    return [...(this.#edges.get(from) ?? []), ...wildcards].sort((a, b) => a.order - b.order).map(({ edge }) => edge);
  }
}

export function idText(id: Value): string {
  if (typeof id === "string" || isInt(id)) return String(id);
  return raise("type", `an instance id must be a String or an Int, got ${describe(id)}`);
}

function stateName(state: Value): string {
  if (state instanceof Variant && state.payload === null) return state.definition.name;
  if (typeof state === "string") return state;
  return raise("type", `a state must be a String or a variant without fields, got ${describe(state)}`);
}
