/** The names in code, string holes included. */
import {
  type Binding,
  type Body,
  type CallSite,
  type CallTarget,
  type Cell,
  type CodeNode,
  textOf,
  walk,
} from "@soma/lang";
import { builtinOf, HORDE_CALLBACKS, machineFor, subpatternsOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { noteStates } from "./in-states";
import { cellNamed, type Meaning, stateNamed, variantNamed } from "./meaning";
import { asName, type Mentions } from "./mentions";
import { Variables } from "./variables";

interface Search {
  readonly mentions: Mentions;
  readonly variables: Variables;
  readonly cell: Cell;
}

export function noteCode(mentions: Mentions): void {
  const { program } = mentions;
  const variables = new Variables(program);
  for (const [name, local] of program.locals)
    for (const meaning of variables.behind(local)) mentions.add(name, meaning);
  for (const body of program.bodies.filter(isOutermost)) {
    walk(body.block, (node) => noteNode(node, { mentions, variables, cell: body.cell }));
    noteStates(body, mentions);
  }
}

function isOutermost({ parent }: Body): boolean {
  return parent === undefined;
}

function noteNode(node: CodeNode, search: Search): void {
  const { mentions } = search;
  const { program } = mentions;
  if (node.kind === "name") noteName(node, search);
  else if (node.kind === "assign") noteName(node.target, search);
  else if (node.kind === "string") noteString(node, mentions);
  else if (node.kind === "record") mentions.add(node.tag, variantNamed(node.tag.text, program));
  else if (node.kind === "field") noteQualifiedSlot(node, mentions);
  else if (node.kind === "call") noteCall(node, search);
  else if (node.kind === "match") {
    for (const pattern of node.arms.flatMap(({ patterns }) => patterns)) notePattern(pattern, mentions);
  } else if (node.kind === "emit") {
    for (const handler of program.emits.get(node)?.listeners ?? [])
      mentions.add(node.event, { kind: "handler", handler });
  }
}

/** The tree also holds the field of `m.name = 1` as a string. */
function noteString(node: syntax.StringLiteral, mentions: Mentions): void {
  if (textOf(node.span).startsWith('"')) mentions.strings.push(node);
}

/** A cell is no value, so its name has no binding. */
function noteName(name: syntax.Name, search: Search): void {
  const { mentions } = search;
  const binding = mentions.program.bindings.get(name);
  const meanings = binding ? meaningsOfBinding(binding, search) : [cellNamed(name.text, mentions.program)];
  for (const meaning of meanings) mentions.add(name, meaning);
}

function meaningsOfBinding(binding: Binding | undefined, search: Search): (Meaning | undefined)[] {
  if (binding?.kind === "local") {
    return [...search.variables.behind(binding.local), ...meaningsOfBinding(binding.otherwise, search)];
  }
  if (binding?.kind !== "state") return [binding];
  const { program } = search.mentions;
  const machine = machineFor(search.cell, program);
  return [machine && stateNamed(binding.state, machine, program)];
}

function noteQualifiedSlot({ receiver, name }: syntax.Field, mentions: Mentions): void {
  const { bindings, cells } = mentions.program;
  const slot = receiver.kind === "name" && !bindings.has(receiver) && cells.get(receiver.text)?.slots.get(name.text);
  if (slot) mentions.add(name, { kind: "slot", slot });
}

function noteCall(node: syntax.Call, { mentions, variables }: Search): void {
  const site = mentions.program.calls.get(node);
  const meaningsOf = (target: CallTarget | undefined): Meaning[] => {
    if (target?.kind === "local") return [...variables.behind(target.local), ...meaningsOf(target.otherwise)];
    return target?.kind === "value-method" ? meaningsOf(target.otherwise) : target ? [target] : [];
  };
  for (const meaning of meaningsOf(site?.target)) mentions.add(node.name, meaning);
  if (site) noteDispatches(site, mentions);
}

/** The handlers that `delegate`, `vote`, `horde` and `think` are given by name. */
function noteDispatches(site: CallSite, mentions: Mentions): void {
  const { arguments: args, dispatches } = site;
  const name = builtinOf(site)?.name;
  if (name === undefined || dispatches.length === 0) return;
  const [first, second] = args;
  if (name === "delegate" && first?.kind === "string")
    mentions.add(asName(first), cellNamed(first.value, mentions.program));
  const direct = name === "delegate" ? [second] : name === "vote" || name === "horde" ? [first] : [];
  const options = name === "horde" ? args.slice(2) : name.startsWith("think") ? args.slice(1) : [];
  for (const written of [...direct, ...options.flatMap(handlersInOptions)]) {
    if (written?.kind !== "string") continue;
    for (const handler of new Set(dispatches)) mentions.addHandler(asName(written), { kind: "handler", handler });
  }
}

const HANDLER_OPTIONS: ReadonlySet<string> = new Set([...Object.keys(HORDE_CALLBACKS), "tools_allowed"]);

function handlersInOptions(options: syntax.Expression): syntax.Expression[] {
  if (options.kind !== "call" || options.name.text !== "map") return [];
  return options.arguments.flatMap((value, index) => {
    const key = index % 2 === 1 ? options.arguments[index - 1] : undefined;
    if (key?.kind !== "string" || !HANDLER_OPTIONS.has(key.value)) return [];
    if (value.kind === "call" && value.name.text === "list") return value.arguments;
    return value.kind === "list" ? value.items : value;
  });
}

function notePattern(pattern: syntax.Pattern, mentions: Mentions): void {
  const { program } = mentions;
  if (pattern.kind === "literal" && pattern.literal.kind === "string") mentions.strings.push(pattern.literal);
  if (pattern.kind === "variant") {
    if (pattern.type) mentions.add(pattern.type, cellNamed(pattern.type.text, program));
    mentions.add(pattern.name, variantNamed(pattern.name.text, program));
  }
  const holder = pattern.kind === "variant" ? pattern.payload : pattern;
  for (const { name, pattern: inner } of "fields" in holder ? holder.fields : []) {
    if (inner.span.start === name.span.start) mentions.shorthands.push(name.span);
  }
  for (const inner of subpatternsOf(pattern)) notePattern(inner, mentions);
}
