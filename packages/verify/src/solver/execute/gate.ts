/** Memory invariants, checked where and as the runtime checks them: on a change that has not been made yet. */
import type { Edge, Invariant, Slot, SlotAccess, Span, WriteFact } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { conjunctsOf } from "../../invariants/conjuncts";
import { and, not, or, plus } from "../smt/logic";
import { type Term, unknown } from "../smt/term";
import { tableIn } from "../values/tables";
import { int, is, text, UNIT } from "../values/value";
import { evaluate } from "./expressions";
import { judge } from "./judge";
import { statusOf } from "./machines";
import { isTrue } from "./operators";
import { pureBuiltin } from "./pure-builtins";
import type { Run } from "./run";
import { getEntry } from "./slots";
import type { State } from "./state";
import { textOf } from "./strings";

export interface Proposal {
  readonly invariant: Invariant;
  /** Absent for a transition in a cell that has no slots. */
  readonly target: Slot | undefined;
  /** A String, or in a List an Int. */
  readonly key: Term;
  readonly value: Term;
  /** How many entries the target gains. */
  readonly growth: Term;
  /** For a transition, the key of the state that it enters. */
  readonly nextStatus?: Term;
}

export function keyIn({ shape }: Slot, key: Term): Term {
  return shape === "list" ? int(key) : text(key);
}

export function invariantsOn(slot: Slot): Invariant[] {
  return slot.cell.invariants.filter(({ guards }) => guards.includes(slot));
}

export function admit({ slot, node }: SlotAccess, key: Term, value: Term, growth: Term, run: Run): void {
  const proposals = invariantsOn(slot).map((invariant) => ({
    invariant,
    target: slot,
    key: keyIn(slot, key),
    value,
    growth,
  }));
  enforce(proposals, node, run);
}

/** A removal is put only to the invariants about a second slot, the size, or the positions in a List. */
export function admitRemoval({ slot, node }: SlotAccess, key: Term, departing: Term, run: Run): void {
  const invariants = invariantsOn(slot);
  for (const { uses, condition } of invariants) {
    if (slot.shape === "list" && uses.has("key"))
      for (const part of conjunctsOf(condition)) observe(node, part, () => false, run);
  }
  const proposals = invariants
    .filter(({ namesSeveralSlots, uses }) => namesSeveralSlots || uses.has("size"))
    .map((invariant) => {
      const value = invariant.namesSeveralSlots ? UNIT : departing;
      return { invariant, target: slot, key: keyIn(slot, key), value, growth: -1n };
    });
  enforce(proposals, node, run);
}

/** Each conjunct is a goal of its own, which may not lean on the others. */
export function enforce(proposals: readonly Proposal[], node: syntax.Node, run: Run): void {
  if (run.isDead) return;
  for (const proposal of proposals) {
    for (const part of conjunctsOf(proposal.invariant.condition)) {
      observe(node, part, () => invariantHolds(proposal, run.state, run, part), run);
    }
  }
  run.raise(not(and(...proposals.map((proposal) => invariantHolds(proposal, run.state, run)))), "invariant");
}

export function observe(node: syntax.Node, check: syntax.Expression | Edge, holds: () => Term, run: Run): void {
  const { state, journal, setting } = run;
  if (run.isDead || !setting.watched.has(node)) return;
  journal.checkGoals.push({ node, check, holds: holds(), state, origins: journal.origins.length });
}

/** Comparing a List of numbers gives a mask, which passes if it has no zero; as a side of `&&` it raises. */
export function invariantHolds(proposal: Proposal, state: State, run: Run, part = proposal.invariant.condition): Term {
  const isWhole = part === proposal.invariant.condition;
  const accepts = (result: Term): Term =>
    or(isTrue(result), and(isWhole, is("list", result), unknown("is_full_mask", "Bool", result)));
  return judge(() => evaluate(part, run), { state, proposal, accepts }, run);
}

export function readProposal(
  operation: "candidate" | "size-after" | "candidate-length",
  { slot, node }: SlotAccess,
  run: Run,
): Term {
  const { target, key, value, growth } = run.context.proposal as Proposal;
  const table = tableIn(run.state.store, slot);
  if (operation === "candidate") return slot === target ? value : getEntry(slot, table, key, node, run);
  if (slot !== target) return int(table.size);
  return operation === "size-after"
    ? int(plus(table.size, growth))
    : pureBuiltin("len", [value], node.span, () => UNIT, run);
}

export function writeFact(fact: WriteFact, span: Span, run: Run): Term {
  const { invariant, target, key, value, growth, nextStatus } = run.context.proposal as Proposal;
  const { store } = run.state;
  const { machine } = invariant.cell;
  switch (fact) {
    case "value":
      return value;
    case "key":
      return key;
    case "key-text":
      return text(textOf(key, span, run));
    case "size":
      return int(plus(target ? tableIn(store, target).size : 0n, growth));
    case "slot-name":
      return run.text(target?.name ?? "status");
    case "status":
      return machine ? text(nextStatus ?? statusOf(machine, store, textOf(key, span, run), run)) : run.cases([]);
  }
}
