/** The properties of slots and machines, against the standard rules and those of each `cell property`. */
import type { Reporter } from "../diagnostics/reporter";
import { type Cell, type ResolvedProgram, rulesIn, type Slot } from "../model/program";
import type * as syntax from "../syntax/tree";

interface PropertyRules {
  readonly contradicts?: readonly string[];
  readonly requires?: readonly string[];
  /** A slot has at most one property of each group. */
  readonly groups?: readonly string[];
  /** For a property that promises what nothing enforces, how to get it. */
  readonly instead?: string;
}

const EXPIRE = "delete old entries from an `every` timer";
const LIMIT_ENTRIES = "bound the slot with an invariant such as `size <= 1000`";
const LIMIT_BYTES = "check the length with `require` or an invariant";

const STANDARD_PROPERTIES: ReadonlyMap<string, PropertyRules> = new Map<string, PropertyRules>([
  ["persistent", {}],
  ["ephemeral", { contradicts: ["retain", "persistent"] }],
  ["immutable", { contradicts: ["evict", "versioned"] }],
  ["consistent", { contradicts: ["eventual", "local"] }],
  ["eventual", { contradicts: ["local"] }],
  ["local", {}],
  ["encrypted", { instead: "keep the data directory on an encrypted disk" }],
  ["versioned", { instead: "push each version to an `[immutable]` List" }],
  ["sampled", { instead: "choose the entries to keep before writing them" }],
  ["replicated", { instead: "name the slot in `scale { shard: … }`; keep it `[persistent]`" }],
  ["retain", { instead: `${EXPIRE}; keep the slot \`[persistent]\`` }],
  ["ttl", { instead: EXPIRE }],
  ["evict", { requires: ["capacity"], instead: EXPIRE }],
  ["capacity", { instead: LIMIT_ENTRIES }],
  ["max_key_bytes", { instead: LIMIT_BYTES }],
  ["max_value_bytes", { instead: LIMIT_BYTES }],
  ["max_element_bytes", { instead: LIMIT_BYTES }],
  ["max_instances", { instead: "count the instances in a slot that an invariant bounds" }],
]);

export function checkProperties(program: ResolvedProgram, reporter: Reporter): void {
  const known = new Map(STANDARD_PROPERTIES);
  for (const cell of program.cells.values()) {
    if (cell.kind === "property") known.set(cell.name, withDeclaredRules(cell, known.get(cell.name) ?? {}));
  }
  for (const cell of program.cells.values()) {
    checkWritten(cell.machine?.syntax.properties ?? [], known, reporter);
    for (const slot of cell.slots.values()) {
      checkWritten(slot.syntax.properties, known, reporter);
      checkConflicts(slot, known, reporter);
      checkRequirements(slot, known, reporter);
    }
  }
}

type KnownProperties = ReadonlyMap<string, PropertyRules>;

/** A program can add rules to a standard property, but take none away. */
function withDeclaredRules(cell: Cell, standard: PropertyRules): PropertyRules {
  const rules = rulesIn(cell.syntax);
  const named = (kind: "contradicts" | "requires"): string[] => [
    ...(standard[kind] ?? []),
    ...rules.flatMap((rule) => (rule.kind === kind ? rule.names.map(({ text }) => text) : [])),
  ];
  const groups = rules.flatMap((rule) => (rule.kind === "mutex_group" ? [rule.name.text] : []));
  return { ...standard, contradicts: named("contradicts"), requires: named("requires"), groups };
}

function checkWritten(properties: readonly syntax.Property[], known: KnownProperties, reporter: Reporter): void {
  for (const { text: name, span } of properties.map((property) => property.name)) {
    const rules = known.get(name);
    if (!rules)
      reporter.report("property-unknown", span, { name }, { misspelt: { word: name, candidates: known.keys() } });
    else if (rules.instead) reporter.report("property-unenforced", span, { name, instead: rules.instead });
  }
}

/** One conflict a slot: the others tend to follow from it by implication. */
function checkConflicts(slot: Slot, known: KnownProperties, reporter: Reporter): void {
  const conflict = firstConflict(slot.properties, known);
  if (!conflict) return;
  const [first, second] = conflict;
  const { span } = slot.syntax.properties.findLast(({ name }) => conflict.includes(name.text)) ?? slot.syntax.name;
  const values = { slot: slot.name, first: describe(first, slot), second: describe(second, slot) };
  reporter.report("property-conflict", span, values);
}

function firstConflict(properties: ReadonlySet<string>, known: KnownProperties): [string, string] | undefined {
  const groupMembers = new Map<string, string>();
  for (const property of properties) {
    const { contradicts = [], groups = [] } = known.get(property) ?? {};
    const rivals = [...contradicts, ...groups.map((group) => groupMembers.get(group))];
    const rival = rivals.find((other) => other !== undefined && other !== property && properties.has(other));
    if (rival !== undefined) return [rival, property];
    for (const group of groups) groupMembers.set(group, property);
  }
  return undefined;
}

function checkRequirements(slot: Slot, known: KnownProperties, reporter: Reporter): void {
  for (const property of slot.properties) {
    const required = known.get(property)?.requires?.find((name) => !slot.properties.has(name));
    if (required === undefined || reporter.full) continue;
    const { span } = writtenAs(property, slot) ?? slot.syntax.name;
    reporter.report("property-unmet", span, { property: describe(property, slot), required, slot: slot.name });
  }
}

function writtenAs(property: string, slot: Slot): syntax.Property | undefined {
  return slot.syntax.properties.find(({ name }) => name.text === property);
}

function describe(property: string, slot: Slot): string {
  return writtenAs(property, slot) ? `\`${property}\`` : `\`${property}\` (which another of its properties implies)`;
}
