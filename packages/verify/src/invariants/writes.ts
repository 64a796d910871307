/** Judges a write against each invariant that the runtime checks for it, on the values that the check will see. */
import type { Invariant, Slot, SlotAccess } from "@soma/lang";
import { isReplicated } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Routine } from "../code/entry-points";
import { assume, assumeWithin } from "../flow/assume";
import { judge } from "../flow/conditions";
import { lengthOf } from "../flow/expressions";
import { apply, type Proposal, type Run, type World } from "../flow/run";
import { mayBeConverted, storedForm } from "../flow/slots";
import { entryOf, hasKey, keyText, sizeAfterWrite, sizeOf } from "../flow/stores";
import type { Term } from "../flow/terms";
import { ANY_LIST, estimate, isEmpty, isWithin, mayBe, mayBeFloat, TRUE } from "../intervals/estimate";
import { NATURALS } from "../intervals/interval";
import { STALE } from "./advice";
import { type Assessment, judged } from "./assessment";
import { conjunctsOf } from "./conjuncts";
import type { WriteObligation } from "./obligation";
import { mixesLifetimes } from "./storage-facts";
import { adviseOnWrite, keyOf } from "./write-advice";

/** A write as a run reaches it. A deletion has no value. */
interface Write {
  readonly key: Term;
  readonly value: Term | undefined;
  readonly run: Run;
}

const POSITION = estimate({ ints: NATURALS });

/** `write` is absent if no run reaches the place. */
export function writeObligations(access: SlotAccess, routine: Routine, world: World, write?: Write): WriteObligation[] {
  const { slot, operation, node } = access;
  const action = `the ${operation === "delete" ? "deletion from" : "write to"} \`${slot.name}\``;
  return world
    .invariantsOf(slot)
    .filter((invariant) => operation !== "delete" || isCheckedOnDeletion(invariant, access))
    .flatMap((invariant) =>
      conjunctsOf(invariant.condition).map((conjunct) => {
        const assessment: Assessment = write?.run.known.suppose(() => assess(access, invariant, conjunct, write)) ?? {
          kind: "unreached",
        };
        return {
          kind: "write",
          access,
          invariant,
          conjunct,
          ...judged(assessment, invariant, conjunct, { routine, span: node.span, action }),
        };
      }),
    );
}

/** What keeps any proof from being made about an invariant. */
export function beyondProof(invariant: Invariant, slots = invariant.guards): Assessment | undefined {
  const final = (reason: string): Assessment => ({ kind: "unknown", reason, isFinal: true });
  if (slots.some(isReplicated)) return final("other nodes write to a replicated slot without this check");
  return mixesLifetimes(invariant)
    ? final("it ties data that outlives the process to data that does not; make its slots `[persistent]`")
    : undefined;
}

function isCheckedOnDeletion({ namesSeveralSlots, uses }: Invariant, { slot }: SlotAccess): boolean {
  return namesSeveralSlots || uses.has("size") || (slot.shape === "list" && uses.has("key"));
}

function assess(access: SlotAccess, invariant: Invariant, conjunct: syntax.Expression, write: Write): Assessment {
  const { value, run } = write;
  const { known } = run;
  const { slot } = access;
  const given = value && known.estimateOf(value);
  if (given && isEmpty(storedForm(slot, given, run)))
    return {
      kind: "unknown",
      reason: "the value never has the slot's type, so the write raises `type`",
      isFinal: true,
    };
  const obstacle =
    immutability(access, write) ??
    fraction(access, write) ??
    beyondProof(invariant, invariant.namesSeveralSlots ? invariant.guards : [slot]);
  const proposals = value ? [proposalToWrite(access, value, write)] : proposalsToDelete(access, invariant, write);
  const judgements = known.isReachable ? proposals.map((proposal) => judge(conjunct, run, proposal)) : [];
  // A deletion that finds no entry is not checked, so it never always fails.
  if (value && judgements.includes("fails")) return { kind: "fails", isCaught: run.isCaught };
  if (obstacle) return obstacle;
  if (judgements.every((judgement) => judgement === "holds")) return { kind: "holds" };
  if (judgements.includes("stale")) return { kind: "unknown", reason: `the value ${STALE}` };
  return { kind: "unknown", reason: adviseOnWrite(access, conjunct, proposals[0] as Proposal, run) };
}

/** Touching an entry of an immutable slot raises `invariant` as well. */
function immutability(access: SlotAccess, { key, value, run }: Write): Assessment | undefined {
  const { slot, operation } = access;
  if (!slot.properties.has("immutable") || operation === "push") return undefined;
  const mayAdd = value !== undefined && slot.shape === "map";
  if (mayAdd && !mayBe(run.known.estimateOf(hasKey(slot, key, run)), TRUE)) return undefined;
  const reason = mayAdd
    ? `the slot is immutable, and the key may be taken; write \`require !${slot.name}.has(${keyOf(access).text})\` first`
    : "the slot is immutable, so it refuses to change an entry that it has";
  return { kind: "unknown", reason, isFinal: true };
}

function fraction({ slot }: SlotAccess, { value, run }: Write): Assessment | undefined {
  if (slot.valueType?.name !== "Int" || !value?.isQuotient || !mayBeFloat(run.known.estimateOf(value)))
    return undefined;
  return {
    kind: "unknown",
    reason: "`/` gives a Float unless it divides evenly, and the slot holds Ints; use `idiv`",
    isFinal: true,
  };
}

function proposalToWrite({ slot, operation }: SlotAccess, given: Term, { key, run }: Write): Proposal {
  const isPush = operation === "push";
  const position = isPush ? key : run.known.terms.unknown(POSITION);
  return {
    slot,
    machine: slot.cell.machine,
    key: slot.shape === "map" ? keyText(key, run) : position,
    value: admitted(slot, given, run),
    size: sizeAfterWrite(slot, isPush ? undefined : key, run),
  };
}

/** The invariants see the value only once it has passed the slot's type, and been converted to it. */
function admitted(slot: Slot, given: Term, run: Run): Term {
  const { known } = run;
  const value = known.estimateOf(given);
  const stored = storedForm(slot, value, run);
  if (!mayBeConverted(slot, value, run)) {
    assumeWithin(given, stored, known);
    return given;
  }
  const converted = known.terms.unknown(stored, [given]);
  if (isWithin(stored, ANY_LIST)) known.learn(lengthOf(converted, run), known.estimateOf(lengthOf(given, run)));
  return converted;
}

/** The entry itself, and in a List those that move up. */
function proposalsToDelete(
  { slot }: SlotAccess,
  { namesSeveralSlots, uses }: Invariant,
  { key, run }: Write,
): Proposal[] {
  const { known, world } = run;
  const { terms } = known;
  const isMap = slot.shape === "map";
  const { values } = world.boundsOf(slot);
  if (isMap) assume(hasKey(slot, key, run), true, known);
  assumeWithin(sizeOf(slot, run), estimate({ ints: { low: 1n, high: Infinity } }), known);
  const size = apply("-", [sizeOf(slot, run), terms.int(1n)], run);
  const at = (key: Term, value: Term): Proposal => ({ slot, machine: slot.cell.machine, key, value, size });
  const departing = isMap ? entryOf(slot, key, run) : terms.unknown(values);
  const removal = at(isMap ? keyText(key, run) : terms.unknown(POSITION), namesSeveralSlots ? terms.unit() : departing);
  const shifted = !isMap && uses.has("key") ? [at(terms.unknown(POSITION), terms.unknown(values))] : [];
  return namesSeveralSlots || uses.has("size") ? [removal, ...shifted] : shifted;
}
