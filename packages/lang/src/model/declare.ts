/** From syntax trees to declarations. Bodies are created empty here, and filled in by name resolution. */
import type * as syntax from "../syntax/tree";
import { blockOf } from "../syntax/walk";
import type { Body } from "./body";
import { declareMachine } from "./declare-machine";
import { declareMemory, implicationsOf } from "./declare-memory";
import { declareTypes } from "./declare-types";
import { addIfNew, append, emptyBody, type Mutable } from "./mutable";
import { type Cell, type Declarations, type Handler, type Rule, rulesIn, sectionsOf, type TestRule } from "./program";

const TEST_RULES: ReadonlySet<syntax.Rule["kind"]> = new Set(["assert", "assert_fails", "let", "mock", "property"]);

export function declare(modules: readonly syntax.Module[]): Declarations {
  const cells = new Map<string, Mutable<Cell>>();
  for (const [index, module] of modules.entries()) {
    for (const declaration of module.cells) addCell(declaration, index > 0, undefined, cells);
  }
  const declarations = [...cells.values()].map((cell) => cell.syntax);
  const { types, variants } = declareTypes(declarations);
  const implications = implicationsOf(declarations);
  const handlersByName = new Map<string, Handler[]>();
  for (const cell of cells.values()) {
    const [machine] = sectionsOf(cell.syntax, "machine");
    cell.machine = machine && declareMachine(machine, cell, types);
    declareMemory(cell, implications);
    declareCode(cell);
    if (cell.kind !== "test")
      for (const handler of cell.handlers.values()) append(handlersByName, handler.name, handler);
  }
  const machines = [...cells.values()].flatMap((cell) => cell.machine ?? []);
  const rules = [...cells.values()].flatMap(rulesOf);
  return { modules, cells, types, variants, handlersByName, machines, rules };
}

function addCell(
  declaration: syntax.CellDeclaration,
  imported: boolean,
  parent: Cell | undefined,
  cells: Map<string, Mutable<Cell>>,
): void {
  const cell: Mutable<Cell> = {
    name: declaration.name.text,
    kind: declaration.kind,
    syntax: declaration,
    imported,
    parent,
    face: sectionsOf(declaration, "face").flatMap((section) => section.members),
    slots: new Map(),
    invariants: [],
    machine: undefined,
    handlers: new Map(),
    timers: [],
    wiring: undefined,
    testRules: [],
  };
  addIfNew(cells, cell.name, cell);
  for (const section of sectionsOf(declaration, "interior")) {
    for (const child of section.cells) addCell(child, imported, cell, cells);
  }
}

function declareCode(cell: Mutable<Cell>): void {
  const results = new Map<string, syntax.TypeExpression | undefined>();
  for (const member of cell.face) if (member.kind === "signal") addIfNew(results, member.name.text, member.returns);
  for (const section of cell.syntax.sections) {
    if (section.kind === "handler") {
      addIfNew(cell.handlers, section.name.text, handlerOf(section, cell, results.get(section.name.text)));
    } else if (section.kind === "every" || section.kind === "after") {
      cell.timers.push({ syntax: section, body: emptyBody("timer", cell, section.body) });
    }
  }
  cell.wiring = wiringOf(cell);
  if (cell.kind === "test") cell.testRules = testRulesOf(cell);
}

function handlerOf(section: syntax.HandlerSection, cell: Cell, returns: syntax.TypeExpression | undefined): Handler {
  return {
    name: section.name.text,
    cell,
    syntax: section,
    annotations: new Set(section.annotations.map(({ text }) => text)),
    requiredArguments: section.parameters.findLastIndex(({ type }) => type.name !== "Map") + 1,
    returns,
    body: emptyBody("handler", cell, section.body),
  };
}

function wiringOf(cell: Cell): Body | undefined {
  const sections = sectionsOf(cell.syntax, "runtime");
  const statements = sections.flatMap((section) => section.statements);
  return sections[0] && emptyBody("wiring", cell, { kind: "block", statements, span: sections[0].span });
}

/** Resolution finds out their kind, what they read and whom they except. */
function rulesOf(cell: Cell): Rule[] {
  return sectionsOf(cell.syntax, "prove")
    .flatMap((section) => section.rules)
    .map((rule) => ({
      name: rule.name.text,
      cell,
      syntax: rule,
      body: emptyBody("rule", cell, blockOf(rule.claim)),
      kind: "state",
      except: new Set(),
      slots: new Set(),
      machines: new Set(),
    }));
}

function testRulesOf(cell: Cell): TestRule[] {
  return rulesIn(cell.syntax)
    .filter((rule): rule is syntax.TestRule => TEST_RULES.has(rule.kind))
    .map((rule) => ({ syntax: rule, body: emptyBody("test-rule", cell, blockOf(rule.expression)) }));
}
