/**
 * An invariant is a check on each write, which does not make it true of what is stored. Read as a fact,
 * `value > (versions.get(key) ?? 0)` says that an entry exceeds itself, and from that anything follows.
 */

import type { CodeNode, Invariant, Program } from "@soma/lang";
import { isReplicated, staticTargetOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { contains } from "../code/contains";

/** Whether the invariant holds, between writes too, at every key that is present in a slot that it guards. */
export function isFactAboutStorage(invariant: Invariant, program: Program): boolean {
  const { guards, namesSeveralSlots, uses, condition } = invariant;
  if (uses.has("size") || guards.some(isReplicated) || mixesLifetimes(invariant)) return false;
  // A List's entries move to other positions, and nothing checks them against their new neighbours.
  if ((namesSeveralSlots || uses.has("status")) && guards.some(({ shape }) => shape === "list")) return false;
  const mayChange = (node: CodeNode): boolean =>
    (node.kind === "name" || node.kind === "call" || node.kind === "field" || node.kind === "index") &&
    !isLasting(node, invariant, program);
  return !contains(condition, mayChange);
}

/** Whether an expression has the value that it had during the write for as long as the entries stay. */
function isLasting(node: syntax.Expression, { namesSeveralSlots }: Invariant, program: Program): boolean {
  const operation = program.slotAccesses.get(node)?.operation;
  if (operation) return operation === "candidate" || (operation === "candidate-length" && !namesSeveralSlots);
  const binding = node.kind === "name" ? program.bindings.get(node) : undefined;
  if (binding?.kind === "write")
    return !namesSeveralSlots || (binding.fact !== "value" && binding.fact !== "slot-name");
  const target = node.kind === "call" ? staticTargetOf(program.calls.get(node)?.target) : undefined;
  return target?.kind !== "builtin" || target.builtin.effects.every((effect) => effect === "calls-lambda");
}

/** Machines and `persistent` slots outlive a process, and are shared between processes; other slots are neither. */
export function mixesLifetimes({ guards, namesSeveralSlots, uses }: Invariant): boolean {
  const durable = guards.filter(({ properties }) => properties.has("persistent")).length;
  if (durable === guards.length) return false;
  return uses.has("status") || (namesSeveralSlots && durable > 0);
}
