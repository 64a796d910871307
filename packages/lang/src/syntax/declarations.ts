/** The syntax tree of everything around code: files, cells and their sections. */
import type { SourceFile, Span } from "../source/source-file";
import type { Block, Expression, Identifier, Literal, Name, Node, Statement } from "./code";

export interface Module {
  readonly file: SourceFile;
  readonly uses: readonly Use[];
  readonly cells: readonly CellDeclaration[];
  readonly protocols: readonly Protocol[];
  readonly comments: readonly Span[];
}

export interface Use extends Node {
  /** The names of `a::b`, or the one text of a quoted path. */
  readonly segments: readonly string[];
  readonly quoted: boolean;
}

export interface Protocol extends Node {
  readonly name: Identifier;
  readonly roles: readonly { readonly name: Identifier; readonly cell: Identifier }[];
  readonly messages: readonly {
    readonly from: Identifier;
    readonly to: Identifier;
    readonly name: Identifier;
    readonly fields: readonly { readonly name: Identifier; readonly type: Identifier | undefined }[];
  }[];
}

export type CellKind = "plain" | "agent" | "type" | "test" | "property" | "checker" | "backend" | "builtin";

export interface CellDeclaration extends Node {
  readonly kind: CellKind;
  readonly name: Identifier;
  /** An agent's `[model: small]`. */
  readonly attributes: readonly Setting[];
  readonly typeParameters: readonly Identifier[];
  readonly sections: readonly Section[];
}

/** `name: value`, where only a tool's capabilities have several values. */
export interface Setting extends Node {
  readonly name: Identifier;
  readonly values: readonly (Literal | Name)[];
}

export type Section =
  | FaceSection
  | MemorySection
  | MachineSection
  | HandlerSection
  | TimerSection
  | SettingsSection
  | VariantsSection
  | ProveSection
  | InteriorSection
  | RuntimeSection
  | RulesSection;

export interface TypeExpression extends Node {
  /** `Int`, `Map`, or a dotted `cell.Name` as written. */
  readonly name: string;
  readonly arguments: readonly TypeExpression[];
}

export interface Parameter extends Node {
  readonly name: Identifier;
  readonly type: TypeExpression;
}

export interface FaceSection extends Node {
  readonly kind: "face";
  readonly members: readonly FaceMember[];
}

export type FaceMember = Signature | Given | FacePromise;

export interface Signature extends Node {
  readonly kind: "signal" | "await" | "tool";
  readonly name: Identifier;
  readonly parameters: readonly Parameter[];
  readonly returns: TypeExpression | undefined;
  /** Only a tool has settings and a description. */
  readonly settings: readonly Setting[];
  readonly description: string | undefined;
}

export interface Given extends Node {
  readonly kind: "given";
  readonly name: Identifier;
  readonly type: TypeExpression;
  readonly conditions: readonly Expression[];
}

export interface FacePromise extends Node {
  readonly kind: "promise";
  /** A string literal is documentation; anything else is a structural predicate. */
  readonly claim: Expression;
}

export interface MemorySection extends Node {
  readonly kind: "memory";
  readonly slots: readonly SlotDeclaration[];
  readonly invariants: readonly Expression[];
}

export interface SlotDeclaration extends Node {
  readonly name: Identifier;
  readonly type: TypeExpression;
  readonly properties: readonly Property[];
}

export interface Property extends Node {
  readonly name: Identifier;
  readonly arguments: readonly (Literal | Name)[];
}

export interface MachineSection extends Node {
  readonly kind: "machine";
  readonly name: Identifier;
  readonly type: Identifier | undefined;
  readonly properties: readonly Property[];
  /** More than one is an error. */
  readonly initials: readonly Identifier[];
  readonly finals: readonly Identifier[] | undefined;
  /** A chain `a -> b -> c` is held as its separate edges. */
  readonly edges: readonly EdgeDeclaration[];
}

export interface EdgeDeclaration extends Node {
  /** Absent for `*`. */
  readonly from: Identifier | undefined;
  readonly to: Identifier;
  readonly except: readonly Identifier[];
  readonly guard: Expression | undefined;
  readonly effect: Block | undefined;
}

export interface HandlerSection extends Node {
  readonly kind: "handler";
  readonly name: Identifier;
  readonly parameters: readonly Parameter[];
  readonly annotations: readonly Identifier[];
  readonly body: Block;
}

export interface TimerSection extends Node {
  readonly kind: "every" | "after";
  readonly period: { readonly milliseconds: bigint; readonly span: Span };
  readonly annotations: readonly Identifier[];
  readonly body: Block;
}

/** The parser has checked each name and the type of its one value. A size such as `4Gi` is a string. */
export interface SettingsSection extends Node {
  readonly kind: "cost" | "scale";
  readonly settings: readonly Setting[];
}

export interface VariantsSection extends Node {
  readonly kind: "variants";
  readonly variants: readonly VariantDeclaration[];
}

export type VariantPayload =
  | { readonly shape: "unit" }
  | { readonly shape: "tuple"; readonly items: readonly TypeExpression[] }
  | { readonly shape: "named"; readonly fields: readonly Parameter[] };

export interface VariantDeclaration extends Node {
  readonly name: Identifier;
  readonly payload: VariantPayload;
}

export interface ProveSection extends Node {
  readonly kind: "prove";
  readonly rules: readonly ProveRule[];
}

export interface ProveRule extends Node {
  readonly name: Identifier;
  readonly variables: readonly Identifier[];
  readonly claim: Expression;
  readonly except: readonly Identifier[];
}

export interface InteriorSection extends Node {
  readonly kind: "interior";
  readonly cells: readonly CellDeclaration[];
}

export interface RuntimeSection extends Node {
  readonly kind: "runtime";
  readonly starts: readonly Identifier[];
  readonly connections: readonly { readonly from: Identifier; readonly signal: Identifier; readonly to: Identifier }[];
  readonly statements: readonly Statement[];
}

/** An `assert` or `property` written directly in a cell is a section of one rule. */
export interface RulesSection extends Node {
  readonly kind: "rules";
  readonly rules: readonly Rule[];
}

export type Rule = TestRule | RelationRule | MutexGroupRule | NativeRule | CheckRule;

export type TestRule = AssertRule | AssertFailsRule | LetRule | MockRule | PropertyRule;

export interface AssertRule extends Node {
  readonly kind: "assert";
  readonly expression: Expression;
}

export interface AssertFailsRule extends Node {
  readonly kind: "assert_fails";
  readonly expression: Expression;
  readonly matching: string | undefined;
}

export interface LetRule extends Node {
  readonly kind: "let";
  readonly name: Identifier;
  readonly expression: Expression;
}

export interface MockRule extends Node {
  readonly kind: "mock";
  readonly cell: Identifier | undefined;
  readonly name: Identifier;
  readonly raises: boolean;
  readonly expression: Expression;
}

/** `from` is included and `to` is not. */
export interface PropertyRule extends Node {
  readonly kind: "property";
  readonly title: string;
  readonly variable: Identifier;
  readonly type: Identifier;
  readonly from: bigint;
  readonly to: bigint;
  readonly count: bigint | undefined;
  readonly expression: Expression;
}

export interface RelationRule extends Node {
  readonly kind: "contradicts" | "implies" | "requires" | "matches";
  readonly names: readonly Identifier[];
}

export interface MutexGroupRule extends Node {
  readonly kind: "mutex_group";
  readonly name: Identifier;
}

export interface NativeRule extends Node {
  readonly kind: "native";
  readonly symbol: string;
}

export interface CheckRule extends Node {
  readonly kind: "check";
  readonly body: Block;
}
