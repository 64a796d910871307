/**
 * How Soma values are held in JavaScript.
 *
 * A value never changes once anyone else can see it, so values are shared freely. Only the engine
 * changes a List or Map in place, and only one that it copied itself and has shown to nobody.
 */
import type { VariantDefinition } from "@soma/lang";
import { SomaMap } from "./map";

/** A safe integer (never -0) is always a `number`, and any other always a `bigint`, so `===` compares Ints. */
export type Int = number | bigint;

export type List = readonly Value[];

/** `null` is `()`. Strings hold no lone surrogates. */
export type Value = Int | Float | string | boolean | null | List | SomaMap | Variant | Lambda | NativeBuffer;

/** Boxed, so that `2.0` differs from `2`. */
export class Float {
  // Declared only: a field initialised to `undefined` first would stop V8 storing a raw double.
  declare readonly value: number;

  constructor(value: number) {
    this.value = value;
  }
}

export class Variant {
  constructor(
    readonly definition: VariantDefinition,
    /** Nothing, a tuple, or named fields in the order written. */
    readonly payload: null | List | SomaMap,
  ) {}
}

/** Ends a task's step. `wait` starts once the step has committed, and runs without the lock. */
export class Pause {
  constructor(readonly wait: () => Promise<unknown>) {}
}

/** Code that waits: it yields what it waits for, and is resumed with the result. */
export type Suspending<Result = Value> = Generator<Promise<unknown> | Pause, Result, unknown>;

/** `depth` is the number of calls under way, this one included. */
type LambdaCode = (depth: number, argument: Value) => Value | Suspending;

export class Lambda {
  constructor(
    readonly parameter: string,
    readonly code: LambdaCode,
    /** Whether `code` gives a generator. */
    readonly suspends: boolean,
  ) {}
}

/** A container of a `[native]` handler. It changes in place, so the checker keeps it in its one variable. */
export abstract class NativeBuffer {
  /** The builtin that made it. */
  abstract get maker(): string;
}

type TypeName = "Int" | "Float" | "String" | "Bool" | "Unit" | "List" | "Map" | "Variant" | "Function" | "Buffer";

export function isInt(value: Value | undefined): value is Int {
  return typeof value === "number" || typeof value === "bigint";
}

export function isNumber(value: Value | undefined): value is Int | Float {
  return isInt(value) || value instanceof Float;
}

export function isList(value: Value | undefined): value is List {
  return Array.isArray(value);
}

export function typeOf(value: Value): TypeName {
  if (isInt(value)) return "Int";
  if (typeof value === "string") return "String";
  if (typeof value === "boolean") return "Bool";
  if (value === null) return "Unit";
  if (value instanceof Float) return "Float";
  if (value instanceof SomaMap) return "Map";
  if (value instanceof Variant) return "Variant";
  if (value instanceof Lambda) return "Function";
  return isList(value) ? "List" : "Buffer";
}

/** The entries of a Map, or the named fields of a Variant. */
export function fieldsOf(value: Value | undefined): SomaMap | undefined {
  if (value instanceof SomaMap) return value;
  return value instanceof Variant && value.payload instanceof SomaMap ? value.payload : undefined;
}
