/** Name resolution: fills in every body, and the side tables that say what each name and call means. */
import type { Reporter } from "../diagnostics/reporter";
import { type Body, type Resolution, withLambdas } from "../model/body";
import { addIfNew, type Mutable } from "../model/mutable";
import type { Cell, Declarations, Invariant, Slot } from "../model/program";
import type { Identifier } from "../syntax/code";
import { walk } from "../syntax/walk";
import { resolveBody } from "./code";
import type { Context, ProgramContext } from "./context";
import { resolveRule } from "./rules";
import { Scope } from "./scope";
import { guardVariablesOf } from "./transitions";

export function resolve(declarations: Declarations, reporter: Reporter): Resolution {
  const tables: Mutable<Resolution> = {
    bodies: [],
    bindings: new Map(),
    locals: new Map(),
    calls: new Map(),
    slotAccesses: new Map(),
    emits: new Map(),
    lambdas: new Map(),
    machineReads: new Map(),
    past: new Set(),
  };
  const slotsByName = firstSlotOfEachName(declarations);
  const program: ProgramContext = {
    declarations,
    tables,
    reporter,
    slotsByName,
    guardVariables: new Map(),
    tools: new Map(),
  };
  // Guards come first: each call of `transition` passes them the variables that they turn out to read.
  for (const machine of declarations.machines) {
    for (const { guard } of machine.edges) if (guard) resolveBody([], contextOf(guard, program));
    program.guardVariables.set(machine, guardVariablesOf(machine));
  }
  for (const cell of declarations.cells.values()) resolveCell(cell, program);
  for (const rule of declarations.rules) resolveRule(rule, contextOf(rule.body, program));
  return tables;
}

function contextOf(body: Body, program: ProgramContext, outside?: ReadonlySet<string>): Context {
  const scope = new Scope(body as Mutable<Body>, outside);
  const { declarations, tables, reporter, slotsByName, guardVariables, tools } = program;
  const { cell, kind: place } = body;
  // Spelt out, since V8 is many times slower to add fields after a spread.
  return { declarations, tables, reporter, slotsByName, guardVariables, tools, cell, scope, place, catcher: undefined };
}

function resolveCell(cell: Cell, program: ProgramContext): void {
  for (const invariant of cell.invariants) {
    resolveBody([], contextOf(invariant.body, program));
    describeInvariant(invariant as Mutable<Invariant>, program.tables);
  }
  for (const { syntax, body } of cell.handlers.values()) {
    const parameters = syntax.parameters.map(({ name }) => name);
    resolveBody(parameters, contextOf(body, program));
  }
  for (const { body } of cell.timers) resolveBody([], contextOf(body, program));
  if (cell.wiring) resolveBody([], contextOf(cell.wiring, program));
  resolveTestRules(cell, program);
}

function resolveTestRules(cell: Cell, program: ProgramContext): void {
  const earlierLets = new Set<string>();
  for (const { syntax, body } of cell.testRules) {
    const parameters: Identifier[] = syntax.kind === "property" ? [syntax.variable] : [];
    const catcher = syntax.kind === "assert_fails" ? syntax.kind : undefined;
    resolveBody(parameters, { ...contextOf(body, program, earlierLets), catcher });
    if (syntax.kind === "let") earlierLets.add(syntax.name.text);
  }
}

function describeInvariant(invariant: Mutable<Invariant>, { bindings }: Resolution): void {
  const accesses = withLambdas(invariant.body).flatMap((body) => body.slotAccesses);
  const named = new Set(accesses.map(({ slot }) => slot));
  const uses = new Set<"size" | "key" | "status">();
  if (accesses.some(({ operation }) => operation === "size-after")) uses.add("size");
  walk(invariant.condition, (node) => {
    const binding = node.kind === "name" ? bindings.get(node) : undefined;
    if (binding?.kind !== "write" || binding.fact === "value" || binding.fact === "slot-name") return;
    uses.add(binding.fact === "key-text" ? "key" : binding.fact);
  });
  if (named.size > 0) invariant.guards = [...named];
  invariant.namesSeveralSlots = named.size > 1;
  invariant.uses = uses;
}

function firstSlotOfEachName({ cells }: Declarations): Map<string, Slot> {
  const slots = new Map<string, Slot>();
  for (const cell of cells.values()) {
    if (cell.kind !== "test") for (const slot of cell.slots.values()) addIfNew(slots, slot.name, slot);
  }
  return slots;
}
