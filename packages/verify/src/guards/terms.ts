/** A guard reduced to what the two searches understand, and the meaning of its operators. */
import type { Slot } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";

/** `null` is `()`. Ints and Floats are both numbers; only an Int too large for one is a bigint. */
export type Scalar = number | bigint | string | boolean | null | Variant;

/** Without a name, one that equals nothing, as a variant that holds NaN does. */
export interface Variant {
  readonly variant: string | undefined;
}

export type Term =
  | { readonly kind: "constant"; readonly value: Scalar }
  | ({ readonly operands: readonly Term[]; readonly identity: Identity } & Operation);

/** Terms with one identity have one value during a run of the guard. */
export type Identity = string | symbol;

export type Operation =
  | { readonly kind: "!" | "&&" | "||" | "??" }
  | { readonly kind: "compare"; readonly operator: syntax.ComparisonOperator }
  | { readonly kind: "calculate"; readonly calculation: Calculation }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "slot"; readonly slot: Slot }
  /** Of the first operand; the second is the key. `size` is known to be a count, while `.len` may be an entry. */
  | { readonly kind: "entry" | "has" | "size" | "size-field" }
  | { readonly kind: "opaque" };

export type Calculation = syntax.ArithmeticOperator | "abs" | "min" | "max" | "starts_with" | "ends_with";

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

export function isVariant(value: unknown): value is Variant {
  return typeof value === "object" && value !== null && "variant" in value;
}

/** The result of a comparison, or nothing where it raises. The order of Strings is not modelled. */
export function compare(operator: syntax.ComparisonOperator, left: Scalar, right: Scalar): boolean | undefined {
  if (operator === "==" || operator === "!=") {
    const same = equals(left, right);
    return same === undefined ? undefined : same === (operator === "==");
  }
  if (!isNumeric(left) || !isNumeric(right)) return undefined;
  return { "<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right }[operator];
}

function equals(left: Scalar, right: Scalar): boolean | undefined {
  if (left === null || right === null) return left === right;
  if (isNumeric(left) && isNumeric(right)) return left <= right && left >= right;
  if (isVariant(left) && isVariant(right)) return left.variant !== undefined && left.variant === right.variant;
  return typeof left === typeof right ? left === right : undefined;
}

/** The result, or nothing where it raises or where Ints and Floats would not agree on it. */
export function calculate(calculation: Calculation, [left, right]: readonly unknown[]): Scalar | undefined {
  if (typeof left === "string" && typeof right === "string") {
    if (calculation === "starts_with") return left.startsWith(right);
    if (calculation === "ends_with") return left.endsWith(right);
    return calculation === "+" ? left + right : undefined;
  }
  if (typeof left !== "number") return undefined;
  if (calculation === "abs") return Math.abs(left);
  const result = typeof right === "number" ? arithmetic(calculation, left, right) : Number.NaN;
  return Math.abs(result) <= Number.MAX_SAFE_INTEGER ? result : undefined;
}

function arithmetic(calculation: Exclude<Calculation, "abs">, left: number, right: number): number {
  switch (calculation) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "/":
      return left / right;
    case "%":
      return left % right;
    case "min":
      return Math.min(left, right);
    case "max":
      return Math.max(left, right);
    case "starts_with":
    case "ends_with":
      return Number.NaN;
  }
}

/** The Strings among the values, and one more that differs from them all. */
export function stringsAround(values: readonly Scalar[]): string[] {
  const strings = new Set(values.filter((value) => typeof value === "string"));
  let other = "?";
  while (strings.has(other)) other += "?";
  return [other, ...strings];
}

export function constantsIn(term: Term): Scalar[] {
  return term.kind === "constant" ? [term.value] : term.operands.flatMap(constantsIn);
}
