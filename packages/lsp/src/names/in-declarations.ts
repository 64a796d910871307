/** The names outside code: in the sections of cells, in protocols and in `soma.toml`. */
import { BUILTINS, type Cell, type Machine } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { manifestNames } from "../workspace/manifest-names";
import { cellNamed, handlerMeaning, stateNamed, variantNamed } from "./meaning";
import { type Mentions, narrowed } from "./mentions";

export function noteDeclarations(mentions: Mentions): void {
  const { program } = mentions;
  for (const cell of program.cells.values()) {
    mentions.add(cell.syntax.name, { kind: "cell", cell });
    for (const section of cell.syntax.sections) noteSection(section, cell, mentions);
    if (cell.machine) noteMachine(cell.machine, mentions);
  }
  for (const rule of program.rules) {
    mentions.add(rule.syntax.name, { kind: "rule", rule });
    for (const name of rule.syntax.except) {
      for (const handler of rule.except) mentions.addHandler(name, { kind: "handler", handler });
    }
  }
  const roles = program.modules.flatMap(({ protocols }) => protocols.flatMap((protocol) => protocol.roles));
  for (const { cell } of roles) noteCell(cell, mentions);
  noteManifest(mentions);
}

function noteSection(section: syntax.Section, cell: Cell, mentions: Mentions): void {
  switch (section.kind) {
    case "handler":
      mentions.add(section.name, handlerMeaning(cell.handlers.get(section.name.text)));
      for (const { type } of section.parameters) noteType(type, mentions);
      return;
    case "face":
      for (const member of section.members) noteFaceMember(member, cell, mentions);
      return;
    case "memory":
      for (const { name, type, properties } of section.slots) {
        noteSlot(name, cell, mentions);
        noteType(type, mentions);
        for (const property of properties) noteCell(property.name, mentions);
      }
      return;
    case "variants":
      for (const variant of section.variants) noteVariant(variant, mentions);
      return;
    case "scale":
      for (const value of section.settings.flatMap(({ name, values }) => (name.text === "shard" ? values : []))) {
        if (value.kind === "name") noteSlot(value, cell, mentions);
      }
      return;
    case "runtime":
      noteWiring(section, mentions);
      return;
    case "rules":
      for (const rule of section.rules) noteRule(rule, cell, mentions);
      return;
    // These are read from the program's model, or name nothing.
    case "machine":
    case "prove":
    case "interior":
    case "every":
    case "after":
    case "cost":
      return;
  }
}

function noteCell(name: syntax.Identifier, mentions: Mentions): void {
  mentions.add(name, cellNamed(name.text, mentions.program));
}

function noteSlot(name: syntax.Identifier, cell: Cell, mentions: Mentions): void {
  const slot = cell.slots.get(name.text);
  mentions.add(name, slot && { kind: "slot", slot });
}

function noteType({ name, span, arguments: types }: syntax.TypeExpression, mentions: Mentions): void {
  const written = mentions.program.types.has(name) ? narrowed(span, name) : undefined;
  if (written) noteCell({ text: name, span: written }, mentions);
  for (const type of types) noteType(type, mentions);
}

function noteVariant({ name, payload }: syntax.VariantDeclaration, mentions: Mentions): void {
  mentions.add(name, variantNamed(name.text, mentions.program));
  if (payload.shape === "tuple") for (const type of payload.items) noteType(type, mentions);
  if (payload.shape === "named") for (const { type } of payload.fields) noteType(type, mentions);
}

function noteFaceMember(member: syntax.FaceMember, cell: Cell, mentions: Mentions): void {
  if (member.kind === "given") noteType(member.type, mentions);
  if (member.kind === "given" || member.kind === "promise") return;
  const handler = cell.handlers.get(member.name.text);
  mentions.add(member.name, handlerMeaning(handler));
  for (const [index, { name, type }] of member.parameters.entries()) {
    const declaration = handler?.syntax.parameters[index]?.name;
    if (declaration?.text === name.text) mentions.add(name, { kind: "variable", declaration, cell });
    noteType(type, mentions);
  }
  if (member.returns) noteType(member.returns, mentions);
}

function noteMachine(machine: Machine, mentions: Mentions): void {
  const { name, type, properties, initials, finals = [], edges } = machine.syntax;
  mentions.add(name, { kind: "machine", machine });
  for (const cell of [...(type ? [type] : []), ...properties.map((property) => property.name)])
    noteCell(cell, mentions);
  const ends = edges.flatMap(({ from, to, except }) => [...(from ? [from] : []), to, ...except]);
  // In a chain, one name ends an edge and starts the next.
  for (const state of new Set([...initials, ...finals, ...ends])) {
    mentions.add(state, stateNamed(state.text, machine, mentions.program));
    // Even a machine without a type takes a variant for the state of its name.
    const variant = machine.type ? undefined : mentions.program.variants.get(state.text);
    if (variant?.payload.shape === "unit") mentions.add(state, { kind: "variant", variant });
  }
}

function noteWiring({ starts, connections }: syntax.RuntimeSection, mentions: Mentions): void {
  for (const name of [...starts, ...connections.flatMap(({ from, to }) => [from, to])]) noteCell(name, mentions);
  for (const { from, signal, to } of connections) {
    for (const { text } of [from, to]) {
      mentions.add(signal, handlerMeaning(mentions.program.cells.get(text)?.handlers.get(signal.text)));
    }
  }
}

function noteRule(rule: syntax.Rule, cell: Cell, mentions: Mentions): void {
  if (rule.kind === "let") mentions.add(rule.name, { kind: "variable", declaration: rule.name, cell });
  if ("names" in rule) for (const name of rule.names) noteCell(name, mentions);
  if (rule.kind !== "mock") return;
  const { cells, handlersByName } = mentions.program;
  const { text } = rule.name;
  const builtin = BUILTINS.get(text);
  const handlers = rule.cell
    ? [cells.get(rule.cell.text)?.handlers.get(text)]
    : [...(handlersByName.get(text) ?? []), cell.handlers.get(text)];
  if (rule.cell) noteCell(rule.cell, mentions);
  for (const handler of handlers) mentions.add(rule.name, handlerMeaning(handler));
  if (builtin && !handlers.some(Boolean)) mentions.add(rule.name, { kind: "builtin", builtin });
}

function noteManifest(mentions: Mentions): void {
  const { program } = mentions;
  const { cells, states } = manifestNames(program.manifest);
  for (const name of cells) noteCell(name, mentions);
  for (const machine of program.machines) {
    if (cells.length > 0 && !cells.some(({ text }) => text === machine.cell.name)) continue;
    for (const name of states) mentions.add(name, stateNamed(name.text, machine, program));
  }
}
