/** A checked program: its declarations, and the side tables that every later stage reads. */
import type { Effects } from "../effects/effects";
import type { Manifest } from "../manifest/manifest";
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import type { Body, Resolution } from "./body";

/** What the text declares, before any code is looked at. Of two things with one name, the first is kept. */
export interface Declarations {
  /** The entry file first, then its imports. */
  readonly modules: readonly syntax.Module[];
  /** In declaration order, each interior cell after its parent. */
  readonly cells: ReadonlyMap<string, Cell>;
  readonly types: ReadonlyMap<string, SumType>;
  readonly variants: ReadonlyMap<string, VariantDefinition>;
  /** The handlers of each name in declaration order, apart from those of test cells. */
  readonly handlersByName: ReadonlyMap<string, readonly Handler[]>;
  readonly machines: readonly Machine[];
  /** The rules of all `prove` sections, in declaration order. */
  readonly rules: readonly Rule[];
}

export interface Program extends Declarations, Resolution {
  /** Whether the check found no error. Only a valid program is verified or run. */
  readonly valid: boolean;
  /** The folder of `soma.toml`, or without one, of the entry file. */
  readonly directory: string;
  readonly manifest: Manifest;
  /** The paths of the files that each `use` stands for. */
  readonly imports: ReadonlyMap<syntax.Use, readonly string[]>;
  /** What running each body may do, through everything it calls. */
  readonly effects: ReadonlyMap<Body, Effects>;
}

/** A program before the checks have said whether it is valid. */
export type ResolvedProgram = Omit<Program, "valid">;

export interface Cell {
  readonly name: string;
  readonly kind: syntax.CellKind;
  readonly syntax: syntax.CellDeclaration;
  readonly imported: boolean;
  /** The cell whose `interior` holds this one. */
  readonly parent: Cell | undefined;
  readonly face: readonly syntax.FaceMember[];
  readonly slots: ReadonlyMap<string, Slot>;
  readonly invariants: readonly Invariant[];
  readonly machine: Machine | undefined;
  readonly handlers: ReadonlyMap<string, Handler>;
  readonly timers: readonly { readonly syntax: syntax.TimerSection; readonly body: Body }[];
  /** The statements of the `runtime` section. */
  readonly wiring: Body | undefined;
  /** The rules of a test cell; empty for any other. */
  readonly testRules: readonly TestRule[];
}

export interface Handler {
  readonly name: string;
  readonly cell: Cell;
  readonly syntax: syntax.HandlerSection;
  readonly annotations: ReadonlySet<string>;
  /** The arguments a call must give: trailing `Map` parameters may be left out. */
  readonly requiredArguments: number;
  /** The result type that the face declares. */
  readonly returns: syntax.TypeExpression | undefined;
  readonly body: Body;
}

export interface TestRule {
  readonly syntax: syntax.TestRule;
  readonly body: Body;
}

export interface Slot {
  readonly name: string;
  readonly cell: Cell;
  readonly syntax: syntax.SlotDeclaration;
  readonly shape: "map" | "list";
  readonly valueType: syntax.TypeExpression | undefined;
  /** The properties written, and all that they imply. */
  readonly properties: ReadonlySet<string>;
}

export interface Invariant {
  readonly cell: Cell;
  readonly condition: syntax.Expression;
  readonly body: Body;
  /** The slots it names, or if it names none, all slots of its `memory` section. */
  readonly guards: readonly Slot[];
  readonly namesSeveralSlots: boolean;
  /** What it reads about a write besides the value, which decides when else it is checked. */
  readonly uses: ReadonlySet<"size" | "key" | "status">;
}

/** A claim about stored state, from a `prove` section. */
export interface Rule {
  readonly name: string;
  readonly cell: Cell;
  readonly syntax: syntax.ProveRule;
  /** Its parameters are the `forall` variables. */
  readonly body: Body;
  /** A state rule holds after every commit. A step rule uses `old`, and relates the two sides of a commit. */
  readonly kind: "state" | "step";
  /** The handlers whose commits a step rule leaves alone. */
  readonly except: ReadonlySet<Handler>;
  /** All that it reads. */
  readonly slots: ReadonlySet<Slot>;
  readonly machines: ReadonlySet<Machine>;
}

export interface Machine {
  readonly name: string;
  readonly cell: Cell;
  readonly syntax: syntax.MachineSection;
  readonly type: SumType | undefined;
  /** The names that `initial:` and the edges mention, each with its first mention, in source order. */
  readonly states: ReadonlyMap<string, Span>;
  /** Absent only in a program with errors. */
  readonly initial: string | undefined;
  readonly edges: readonly Edge[];
}

export interface Edge {
  /** Absent for `*`. */
  readonly from: string | undefined;
  readonly to: string;
  readonly except: ReadonlySet<string>;
  readonly guard: Body | undefined;
  readonly syntax: syntax.EdgeDeclaration;
}

export interface SumType {
  readonly name: string;
  readonly variants: readonly VariantDefinition[];
}

export interface VariantDefinition {
  readonly name: string;
  readonly type: SumType;
  readonly payload: syntax.VariantPayload;
  /** Absent for the variants that every program has. */
  readonly syntax: syntax.VariantDeclaration | undefined;
}

export function acceptsArguments(handler: Handler, count: number): boolean {
  return count >= handler.requiredArguments && count <= handler.syntax.parameters.length;
}

/** A router answers many kinds of call, so `except` goes by the handlers that its own body calls. */
export function isRouter({ name }: Handler): boolean {
  return name === "request" || name === "ws";
}

export function qualifiedName({ cell, name }: Handler | Slot | Rule): string {
  return `${cell.name}.${name}`;
}

/** The machine that `transition` and `get_status` mean in a cell: its own, else the program's only one. */
export function machineFor(cell: Cell, { machines }: Declarations): Machine | undefined {
  return cell.machine ?? (machines.length === 1 ? machines[0] : undefined);
}

export function sectionsOf<Kind extends syntax.Section["kind"]>(
  cell: syntax.CellDeclaration,
  kind: Kind,
): (syntax.Section & { readonly kind: Kind })[] {
  return cell.sections.filter((section): section is syntax.Section & { kind: Kind } => section.kind === kind);
}

/** Those of all its `rules` sections. */
export function rulesIn(cell: syntax.CellDeclaration): syntax.Rule[] {
  return sectionsOf(cell, "rules").flatMap((section) => section.rules);
}

export function typeText({ name, arguments: types }: syntax.TypeExpression): string {
  return types.length === 0 ? name : `${name}<${types.map(typeText).join(", ")}>`;
}
