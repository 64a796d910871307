/** What can be written at the cursor. The editor filters by what has been typed. */
import { BUILTINS, type Cell, type Machine, type Program, type Slot } from "@soma/lang";
import { allStatesOf, machineFor } from "@soma/lang/internal";
import { type CompletionItem, CompletionItemKind as Kind } from "vscode-languageserver";
import { distinct } from "../collections";
import type { Meaning } from "../names/meaning";
import { isManifest } from "../workspace/buffers";
import type { Cursor } from "../workspace/cursor";
import { describe } from "./describe";
import { type Surroundings, surroundingsOf } from "./scope";
import * as words from "./words";

interface Place extends Surroundings {
  readonly program: Program;
  /** The line up to the word that is being typed. */
  readonly before: string;
}

const KINDS: Readonly<Record<Meaning["kind"], Kind>> = {
  cell: Kind.Class,
  handler: Kind.Method,
  slot: Kind.Field,
  machine: Kind.Enum,
  state: Kind.EnumMember,
  variant: Kind.Constructor,
  rule: Kind.Constant,
  variable: Kind.Variable,
  builtin: Kind.Function,
  write: Kind.Variable,
};

/** Enough of a line to see what kind of word comes next. */
const LOOKBEHIND = 300;

/** Nearer names come first, and hide those further out. */
export function completions({ path, text, offset, views }: Cursor): CompletionItem[] {
  const line =
    text
      .slice(Math.max(0, offset - LOOKBEHIND), offset)
      .split(/[\r\n]/)
      .at(-1) ?? "";
  const before = line.replace(/\w*$/, "");
  const items = views.flatMap(({ analysis: { program }, file }) => {
    if (isManifest(path)) return inManifest(before, program);
    const comments = program.modules.find((module) => module.file === file)?.comments ?? [];
    if (!file || comments.some(({ start, end }) => start < offset && offset <= end)) return [];
    return inProgram({ ...surroundingsOf(offset, file, program), program, before });
  });
  return distinct(items, ({ label }) => label).map((item, rank) => ({ ...item, sortText: `${rank}`.padStart(6, "0") }));
}

function inManifest(before: string, program: Program): CompletionItem[] {
  if (/^\s*cells\s*=.*"$/.test(before)) return cellsOf(program, ({ machine }) => machine !== undefined);
  const wantsState = /(\[verify\.(after|before)\.|(\[|,|^)\s*")$/.test(before);
  return wantsState ? program.machines.flatMap(statesOf) : [];
}

function inProgram(place: Place): CompletionItem[] {
  const { cell, section, path, program, before } = place;
  const machine = cell && machineFor(cell, program);
  const states = machine ? statesOf(machine) : [];
  if (/(\btransition\(.*,|[=!]=)\s*"$/.test(before)) return states;
  if (before.endsWith('"') || isInText(place)) return [];
  if (!cell) return keywords(words.FILE_WORDS);
  if (!section) return keywords(words.CELL_WORDS);
  if (/[^.]\.$/.test(before)) return members(cell, place);
  const own = keywords(words.SECTION_WORDS[section.kind] ?? []);
  if (/\bemit\s+$/.test(before)) return handlersOf(cell, program);
  if (path.length > 0 || section.kind === "rules")
    return [...values(cell, place), ...states, ...own, ...functions(program)];
  if (section.kind === "machine") return [...states, ...own];
  if (/\[[^\]]*$/.test(before)) return keywords(section.kind === "memory" ? words.PROPERTIES : words.ANNOTATIONS);
  const wantsType = /(:|->|<|<[^>]*,)\s*$/.test(before) && section.kind !== "cost" && section.kind !== "scale";
  return wantsType ? [...keywords(words.TYPES), ...cellsOf(program, ({ kind }) => kind === "type")] : own;
}

/** In a string, but not in one of its holes. */
function isInText({ path }: Place): boolean {
  const kind = path.at(-1)?.kind;
  return kind === "string" || kind === "template";
}

/** After a dot: a slot's methods, a cell's handlers, or for any value the functions that take it first. */
function members(cell: Cell, { before, program, section, variables }: Place): CompletionItem[] {
  const [, qualifier = "", receiver = ""] = /(?:(\w+)\.)?(\w+)\.$/.exec(before) ?? [];
  if (variables.some(({ text }) => text === receiver)) return builtins(program);
  const slots = program.cells.get(qualifier)?.slots.values() ?? visibleSlots(cell, program);
  const slot = [...slots].find(({ name }) => name === receiver);
  if (slot) {
    return words.SLOT_METHODS[slot.shape].map((detail) => ({
      label: detail.replace(/\(.*/, ""),
      kind: Kind.Method,
      detail,
    }));
  }
  const other = program.cells.get(receiver);
  if (!other) return builtins(program);
  const isRule = section?.kind === "prove";
  return [
    ...(isRule || cell.kind === "test" ? slotItems(other.slots.values(), program) : []),
    ...(isRule ? [] : [...other.handlers.values()]).map((handler) =>
      item(handler.name, { kind: "handler", handler }, program),
    ),
    ...(isRule && other.machine ? builtins(program).filter(({ label }) => label === "get_status") : []),
  ];
}

function values(cell: Cell, { variables, section, program }: Place): CompletionItem[] {
  const facts = section?.kind === "memory" ? (["value", "key", "size", "status"] as const) : [];
  return [
    ...variables
      .toReversed()
      .map((declaration) => item(declaration.text, { kind: "variable", declaration, cell }, program)),
    ...facts.map((fact) => item(fact, { kind: "write", fact }, program)),
    ...slotItems(visibleSlots(cell, program), program),
    ...handlersOf(cell, program),
    ...[...program.variants.values()].flatMap((variant) =>
      variant.syntax ? item(variant.name, { kind: "variant", variant }, program) : [],
    ),
    ...cellsOf(program, ({ kind }) => kind === "plain" || kind === "agent"),
  ].filter(({ label }) => label !== "_" && label !== "");
}

function functions(program: Program): CompletionItem[] {
  return [...keywords(words.CODE_WORDS), ...builtins(program)];
}

function visibleSlots(cell: Cell, { cells }: Program): Slot[] {
  return (cell.kind === "test" ? [cell, ...cells.values()] : [cell]).flatMap(({ slots }) => [...slots.values()]);
}

function slotItems(slots: Iterable<Slot>, program: Program): CompletionItem[] {
  return [...slots].map((slot) => item(slot.name, { kind: "slot", slot }, program));
}

function handlersOf(cell: Cell, program: Program): CompletionItem[] {
  const handlers = [...cell.handlers.values(), ...[...program.handlersByName.values()].flat()];
  return handlers.map((handler) => item(handler.name, { kind: "handler", handler }, program));
}

function cellsOf(program: Program, isWanted: (cell: Cell) => boolean): CompletionItem[] {
  return [...program.cells.values()].filter(isWanted).map((cell) => item(cell.name, { kind: "cell", cell }, program));
}

function statesOf(machine: Machine): CompletionItem[] {
  const detail = `a state of ${machine.cell.name}`;
  return [...allStatesOf(machine).keys()].flatMap((label) => (label ? { label, kind: KINDS.state, detail } : []));
}

function builtins(program: Program): CompletionItem[] {
  const usual = [...BUILTINS.values()].filter(({ aliasOf }) => aliasOf === undefined);
  return usual.map((builtin) => item(builtin.name, { kind: "builtin", builtin }, program));
}

function keywords(labels: readonly string[]): CompletionItem[] {
  return labels.map((label) => ({ label, kind: Kind.Keyword }));
}

function item(label: string, meaning: Meaning, program: Program): CompletionItem {
  const { code, notes } = describe(meaning, program);
  const documentation = notes.length > 0 ? { kind: "markdown" as const, value: notes.join("\n\n") } : undefined;
  return { label, kind: KINDS[meaning.kind], detail: code.split("\n")[0], documentation };
}
