/** Changes of what a cell stores, and of the invariants on it. */
import { type Cell, type Program, qualifiedName, type Slot, typeText, type VariantDefinition, walk } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { contains } from "../code/contains";
import { append } from "../collections";
import { conjunctsOf } from "../invariants/conjuncts";
import type { Change } from "./change";
import { type Clause, describeLoss, type Loss, lossesBetween } from "./clauses";
import type { Pair, Side } from "./pair";

export function* memoryChanges({ before, after }: Pair): Iterable<Change> {
  const [oldClauses, newClauses] = [clausesBySlot(before), after && clausesBySlot(after)];
  for (const [name, was] of before.cell.slots) {
    const is = after?.cell.slots.get(name);
    const place = {
      subject: qualifiedName(was),
      before: was.syntax.span,
      after: (is?.syntax ?? after?.cell.syntax.name)?.span,
    };
    const lost = (property: string): boolean => was.properties.has(property) && !is?.properties.has(property);
    const retyping = is && after && retypingOf(was, is, before.version.program, after.version.program);
    if (!is) yield { kind: "slot_removed", ...place, detail: "slot removed" };
    if (retyping) yield { kind: "slot_type_changed", ...place, detail: retyping };
    if (is && lost("persistent")) yield { kind: "persistence_removed", ...place, detail: "no longer [persistent]" };
    if (lost("immutable")) yield { kind: "immutable_removed", ...place, detail: "no longer [immutable]" };
  }
  for (const [name, clauses] of oldClauses) {
    const subject = name === NO_SLOT ? before.cell.name : `${before.cell.name}.${name}`;
    for (const loss of invariantLosses(clauses, newClauses?.get(name) ?? [])) {
      const place = loss.successor ?? after?.cell.slots.get(name)?.syntax ?? after?.cell.syntax.name;
      const detail = describeLoss("invariant", loss, name);
      yield { kind: "invariant_weakened", subject, detail, before: loss.lost.span, after: place?.span };
    }
  }
}

interface InvariantClause extends Clause {
  readonly readsStatus: boolean;
  /** Whether its invariant reads `status` anywhere, so that a `transition` checks it too. */
  readonly bindsTransitions: boolean;
}

/** `s > 0` implies `status != "paid" || s > 0`, but does not keep an instance without an entry from becoming paid. */
function invariantLosses(before: readonly InvariantClause[], after: readonly InvariantClause[]): Loss[] {
  const atWrites = lossesBetween(before, after);
  const atTransitions = lossesBetween(
    before.filter((clause) => clause.readsStatus && !atWrites.some(({ lost }) => lost === clause)),
    after.filter(({ bindsTransitions }) => bindsTransitions),
  );
  return [...atWrites, ...atTransitions];
}

/** An invariant over `status` binds transitions even in a cell without slots. */
const NO_SLOT = "";

/** What must hold of a write to each slot. A conjunct that names some of an invariant's slots is about those. */
function clausesBySlot({ cell, version }: Side): Map<string, InvariantClause[]> {
  const { program } = version;
  const bySlot = new Map<string, InvariantClause[]>();
  for (const { condition, body, guards, uses } of cell.invariants) {
    for (const writing of guards.length > 0 ? guards : [undefined]) {
      const reading = version.read(body, { writing });
      for (const node of conjunctsOf(condition).filter((each) => isAbout(each, writing, cell, program))) {
        const timing = { readsStatus: readsStatus(node, program), bindsTransitions: uses.has("status") };
        append(bySlot, writing?.name ?? NO_SLOT, { form: reading.formOf(node), span: node.span, ...timing });
      }
    }
  }
  return bySlot;
}

function readsStatus(conjunct: syntax.Expression, { bindings }: Program): boolean {
  return contains(conjunct, (node) => {
    const binding = node.kind === "name" ? bindings.get(node) : undefined;
    return binding?.kind === "write" && binding.fact === "status";
  });
}

function isAbout(conjunct: syntax.Expression, slot: Slot | undefined, cell: Cell, program: Program): boolean {
  const named = new Set<Slot | undefined>();
  walk(conjunct, (node) => {
    const access = program.slotAccesses.get(node as syntax.Expression);
    if (access?.slot.cell === cell) named.add(access.slot);
    // `value`, `size` and `key` are those of whichever slot is being written.
    if (node.kind === "name" && program.bindings.get(node)?.kind === "write") named.add(slot);
  });
  return named.size === 0 || named.has(slot);
}

/** Stored values stop fitting when the slot's type changes, or a variant of a type in it does. A new variant is harmless. */
function retypingOf(was: Slot, is: Slot, before: Program, after: Program): string | undefined {
  const [oldType, newType] = [typeText(was.syntax.type), typeText(is.syntax.type)];
  if (oldType !== newType) return `type changed from ${oldType} to ${newType}`;
  const names = new Set(namesIn(was.syntax.type));
  for (const name of names) {
    for (const variant of before.types.get(name)?.variants ?? []) {
      const successor = after.types.get(name)?.variants.find((each) => each.name === variant.name);
      if (!successor) return `the stored type ${name} lost its variant ${variant.name}`;
      if (payloadText(variant) !== payloadText(successor))
        return `the fields of the stored variant ${variant.name} changed`;
      for (const [, type] of fieldsOf(variant)) for (const inner of namesIn(type)) names.add(inner);
    }
  }
  return undefined;
}

function namesIn({ name, arguments: types }: syntax.TypeExpression): string[] {
  return [name, ...types.flatMap(namesIn)];
}

function fieldsOf({ payload }: VariantDefinition): [string | number, syntax.TypeExpression][] {
  if (payload.shape === "named") return payload.fields.map(({ name, type }) => [name.text, type]);
  return payload.shape === "tuple" ? [...payload.items.entries()] : [];
}

function payloadText(variant: VariantDefinition): string {
  return `${variant.payload.shape} ${fieldsOf(variant)
    .map(([name, type]) => `${name}: ${typeText(type)}`)
    .sort()}`;
}
