/**
 * The syntax tree of code: expressions, statements and patterns.
 * Nothing changes a tree after parsing; what a name means is kept in the program's side tables.
 */
import type { Span } from "../source/source-file";

export interface Node {
  readonly span: Span;
}

/** A word that declares or selects something. Its text is empty where the parser found none. */
export interface Identifier extends Node {
  readonly text: string;
}

export type Expression =
  | Literal
  | Template
  | ListLiteral
  | RecordLiteral
  | Name
  | Lambda
  | Unary
  | Binary
  | Call
  | MisusedPipe
  | Field
  | Index
  | Propagate
  | If
  | Match
  | Try
  | Invalid;

/** Durations are Ints of milliseconds, percentages are Floats, and a negated number is one literal. */
export type Literal = IntLiteral | FloatLiteral | StringLiteral | BoolLiteral | UnitLiteral;

export interface IntLiteral extends Node {
  readonly kind: "int";
  readonly value: bigint;
}

export interface FloatLiteral extends Node {
  readonly kind: "float";
  readonly value: number;
}

export interface StringLiteral extends Node {
  readonly kind: "string";
  readonly value: string;
}

export interface BoolLiteral extends Node {
  readonly kind: "bool";
  readonly value: boolean;
}

export interface UnitLiteral extends Node {
  readonly kind: "unit";
}

/** A string with at least one hole. */
export interface Template extends Node {
  readonly kind: "template";
  readonly parts: readonly (string | Expression)[];
}

export interface ListLiteral extends Node {
  readonly kind: "list";
  readonly items: readonly Expression[];
}

/** `Tag { field: value }`: a Variant if `Tag` is declared as one, else a tagged Map. */
export interface RecordLiteral extends Node {
  readonly kind: "record";
  readonly tag: Identifier;
  readonly fields: readonly { readonly name: Identifier; readonly value: Expression }[];
}

export interface Name extends Identifier {
  readonly kind: "name";
}

export interface Lambda extends Node {
  readonly kind: "lambda";
  readonly parameter: Identifier;
  readonly body: Block;
}

export interface Unary extends Node {
  readonly kind: "unary";
  readonly operator: "!" | "-";
  readonly operand: Expression;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%";
export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "&&" | "||" | "??";

export interface Binary extends Node {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** `f(a)`, `receiver.f(a)` or `receiver |> f(a)`. One node, so that no pass can miss a way of calling. */
export interface Call extends Node {
  readonly kind: "call";
  readonly style: "plain" | "method" | "pipe";
  readonly receiver: Expression | undefined;
  readonly name: Identifier;
  readonly arguments: readonly Expression[];
}

/** `value |> stage` where the stage is not a call. It raises when it runs. */
export interface MisusedPipe extends Node {
  readonly kind: "misused-pipe";
  readonly value: Expression;
  readonly stage: Expression;
}

export interface Field extends Node {
  readonly kind: "field";
  readonly receiver: Expression;
  readonly name: Identifier;
}

export interface Index extends Node {
  readonly kind: "index";
  readonly receiver: Expression;
  readonly index: Expression;
}

/** `operand?` */
export interface Propagate extends Node {
  readonly kind: "propagate";
  readonly operand: Expression;
}

/** Both the statement and the expression. `else if` is an `otherwise` block holding one `If`. */
export interface If extends Node {
  readonly kind: "if";
  readonly condition: Expression;
  readonly consequent: Block;
  readonly otherwise: Block | undefined;
}

export interface Match extends Node {
  readonly kind: "match";
  readonly subject: Expression;
  readonly arms: readonly Arm[];
}

export interface Arm extends Node {
  /** The alternatives of `p || q`. */
  readonly patterns: readonly Pattern[];
  readonly guard: Expression | undefined;
  readonly body: Block;
}

export interface Try extends Node {
  readonly kind: "try";
  readonly body: Block;
}

/** Stands where the parser reported an error. */
export interface Invalid extends Node {
  readonly kind: "invalid";
}

/** A body written without braces is a block of one expression statement, with that expression's span. */
export interface Block extends Node {
  readonly kind: "block";
  readonly statements: readonly Statement[];
}

export type Statement = Let | Assign | Return | Jump | For | While | Emit | Require | Ensure | ExpressionStatement;

export interface Let extends Node {
  readonly kind: "let";
  readonly name: Identifier;
  readonly value: Expression;
}

/** `target.a[i] += value`. A step `.a` is held as the string literal `"a"`. */
export interface Assign extends Node {
  readonly kind: "assign";
  readonly target: Name;
  readonly path: readonly Expression[];
  readonly operator: Exclude<ArithmeticOperator, "%"> | undefined;
  readonly value: Expression;
}

export interface Return extends Node {
  readonly kind: "return";
  readonly value: Expression | undefined;
}

export interface Jump extends Node {
  readonly kind: "break" | "continue";
}

export interface For extends Node {
  readonly kind: "for";
  readonly bound: bigint | undefined;
  readonly variable: Identifier;
  readonly source: Expression;
  readonly body: Block;
}

export interface While extends Node {
  readonly kind: "while";
  readonly bound: bigint | undefined;
  readonly condition: Expression;
  readonly body: Block;
}

export interface Emit extends Node {
  readonly kind: "emit";
  readonly event: Identifier;
  readonly arguments: readonly Expression[];
}

/** `else Tag`, `else Tag "detail"` or `else "detail"`. */
export interface Require extends Node {
  readonly kind: "require";
  readonly condition: Expression;
  readonly tag: Identifier | undefined;
  readonly detail: Expression | undefined;
}

export interface Ensure extends Node {
  readonly kind: "ensure";
  readonly condition: Expression;
}

export interface ExpressionStatement extends Node {
  readonly kind: "expression";
  readonly expression: Expression;
}

export type Pattern =
  WildcardPattern | BindingPattern | LiteralPattern | RangePattern | PrefixPattern | MapPattern | VariantPattern;

export interface WildcardPattern extends Node {
  readonly kind: "wildcard";
}

export interface BindingPattern extends Node {
  readonly kind: "binding";
  readonly name: Identifier;
}

export interface LiteralPattern extends Node {
  readonly kind: "literal";
  readonly literal: Literal;
}

/** Both ends are included. */
export interface RangePattern extends Node {
  readonly kind: "range";
  readonly low: bigint;
  readonly high: bigint;
}

export interface PrefixPattern extends Node {
  readonly kind: "prefix";
  readonly prefix: string;
  readonly rest: Identifier;
}

export interface MapPattern extends Node {
  readonly kind: "map";
  readonly fields: readonly FieldPattern[];
}

/** The shorthand `{ name }` has a binding pattern of that name. */
export interface FieldPattern {
  readonly name: Identifier;
  readonly pattern: Pattern;
}

export interface VariantPattern extends Node {
  readonly kind: "variant";
  readonly type: Identifier | undefined;
  readonly name: Identifier;
  readonly payload:
    | { readonly shape: "unit" }
    | { readonly shape: "tuple"; readonly items: readonly Pattern[] }
    | { readonly shape: "named"; readonly fields: readonly FieldPattern[]; readonly open: boolean };
}
