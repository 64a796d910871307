/** The one place that decides whether stored data may change: immutability, then the type, then each invariant. */
import type { Cell, Invariant, Program, Slot } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import { FatalError, raise, SomaError } from "../errors";
import { keyText } from "../values/access";
import { type DeclaredTypes, type Fit, Misfit } from "../values/declared-types";
import { preview } from "../values/display";
import { Float, isList, type Value } from "../values/value";
import { Proposal } from "./proposal";
import type { SlotState } from "./slots";
import type { ProgramState } from "./state";

interface SlotRules {
  readonly fit: Fit;
  readonly invariants: Invariant[];
}

export class Gate {
  /** The change being judged, which the code of invariants reads. */
  proposal: Proposal | undefined;
  readonly #rules = new Map<Slot, SlotRules>();

  constructor(
    program: Program,
    types: DeclaredTypes,
    private readonly state: ProgramState,
  ) {
    for (const cell of program.cells.values()) {
      for (const slot of cell.slots.values())
        this.#rules.set(slot, { fit: types.slotValue(slot.valueType), invariants: [] });
      for (const invariant of cell.invariants) {
        for (const slot of invariant.guards) this.#rulesOf(slot).invariants.push(invariant);
      }
    }
  }

  /** Gives the value as it is to be stored. */
  admit(target: SlotState, key: string | number, value: Value, replaces: () => boolean): Value {
    const { slot } = target;
    if (slot.properties.has("immutable") && replaces()) this.refuseIfImmutable(slot, key, "replaced");
    const { fit, invariants } = this.#rulesOf(slot);
    const fitted = fit(value);
    if (fitted instanceof Misfit) raise("type", `slot '${slot.name}': expected ${fitted.mismatch}`);
    const proposal = new Proposal(target, key, fitted, () => (replaces() ? 0 : 1));
    for (const invariant of invariants) this.#require(invariant, proposal, "write", fitted);
    return fitted;
  }

  /** A removal cannot break a rule about one value, but can break one about the size, another slot or positions. */
  admitRemoval(target: SlotState, key: string | number, departing: Value): void {
    this.refuseIfImmutable(target.slot, key, "deleted");
    const { invariants } = this.#rulesOf(target.slot);
    const requireAt = (invariant: Invariant, at: string | number, value: Value): void =>
      this.#require(invariant, new Proposal(target, at, value, () => -1), "delete", departing, key);
    for (const invariant of invariants) {
      if (invariant.namesSeveralSlots) requireAt(invariant, key, null);
      else if (invariant.uses.has("size")) requireAt(invariant, key, departing);
    }
    if (typeof key === "string") return;
    for (const invariant of invariants.filter(({ uses }) => uses.has("key"))) {
      for (let at = key; at < target.size() - 1; at++) requireAt(invariant, at, target.get(at + 1));
    }
  }

  /** Invariants that read `status` must also hold for an instance's stored entries in its next state. */
  admitTransition(cell: Cell, id: string, to: string): void {
    for (const invariant of cell.invariants) {
      if (!invariant.uses.has("status")) continue;
      const targets = invariant.guards.map((slot) => this.state.slot(slot));
      for (const target of targets.length > 0 ? targets : [undefined]) {
        const proposal = new Proposal(target, id, target?.get(id) ?? null, () => 0, to);
        if (this.#holds(invariant, proposal)) continue;
        const rejected = `rejected transition to '${to}' (key "${preview(id)}"); the instance is unchanged`;
        raise("invariant", `${violated(invariant, proposal)} — ${rejected}`);
      }
    }
  }

  /** Whether an entry that is already stored satisfies an invariant. One that raises is not satisfied. */
  tolerates(invariant: Invariant, target: SlotState | undefined, key: string | number, value: Value): boolean {
    try {
      return this.#holds(invariant, new Proposal(target, key, value, () => 0));
    } catch (error) {
      if (!(error instanceof SomaError) || error instanceof FatalError) throw error;
      return false;
    }
  }

  refuseIfImmutable(slot: Slot, key: Value, change: "replaced" | "deleted"): void {
    if (!slot.properties.has("immutable")) return;
    const why = `an entry cannot be ${change} (key "${preview(keyText(key))}"); the slot is unchanged`;
    raise("invariant", `memory invariant violated on '${slot.name}': the slot is [immutable] — ${why}`);
  }

  #require(
    invariant: Invariant,
    proposal: Proposal,
    change: "write" | "delete",
    value: Value,
    key = proposal.key,
  ): void {
    if (this.#holds(invariant, proposal)) return;
    const rejected = `rejected ${change} of ${preview(value)} (key "${preview(key)}"); the slot is unchanged`;
    raise("invariant", `${violated(invariant, proposal)} — ${rejected}`);
  }

  #holds(invariant: Invariant, proposal: Proposal): boolean {
    this.proposal = proposal;
    try {
      return isTrue(this.state.judge(invariant.body, []));
    } catch (error) {
      if (!(error instanceof SomaError) || error instanceof FatalError) throw error;
      const source = oneLineTextOf(invariant.condition.span);
      return raise(
        "invariant",
        `memory invariant on '${proposal.slotName}' could not be evaluated: ${source} (${error.message})`,
      );
    }
  }

  #rulesOf(slot: Slot): SlotRules {
    return this.#rules.get(slot) as SlotRules;
  }
}

function violated({ condition }: Invariant, { slotName }: Proposal): string {
  return `memory invariant violated on '${slotName}': ${oneLineTextOf(condition.span)}`;
}

/** Comparing a vector or a matrix with a number gives a mask, which holds if it has no zero. */
function isTrue(result: Value): boolean {
  return result === true || isFullMask(result);
}

function isFullMask(value: Value): boolean {
  return (
    isList(value) &&
    value.length > 0 &&
    value.every((item) => (item instanceof Float ? item.value === 1 : isFullMask(item)))
  );
}
