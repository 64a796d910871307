/** Comparison, structural equality, and what counts as true. */
import { raise } from "../errors";
import { describe } from "./display";
import { SomaMap } from "./map";
import { isMatrix, isVector } from "./matrix";
import { compareText } from "./text";
import { Float, type Int, isList, isNumber, type List, typeOf, type Value, Variant } from "./value";

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

export function compare(operator: Comparison, a: Value, b: Value): Value {
  if (isNumber(a) && isNumber(b)) return holds(operator, exact(a), exact(b));
  const isEquality = operator === "==" || operator === "!=";
  if (typeof a === "string" && typeof b === "string") {
    return isEquality ? (a === b) === (operator === "==") : holds(operator, compareText(a, b), 0);
  }
  if (isNumber(b) && (isVector(a) || isMatrix(a))) return mask(a, (entry) => holds(operator, entry, exact(b)));
  if (isNumber(a) && (isVector(b) || isMatrix(b))) return mask(b, (entry) => holds(operator, exact(a), entry));
  if (isEquality && (a === null || b === null || areEquatable(a, b))) return equal(a, b) === (operator === "==");
  return raise("type", `cannot compare ${typeOf(a)} and ${typeOf(b)}${isEquality ? "" : ` with ${operator}`}`);
}

function areEquatable(a: Value, b: Value): boolean {
  const type = typeOf(a);
  return type === typeOf(b) && type !== "Function" && type !== "Buffer";
}

/** JavaScript orders any two of these by their mathematical values, without rounding a bigint. */
export function exact(n: Int | Float): number | bigint {
  return typeof n === "object" ? n.value : n;
}

export function holds(operator: Comparison, a: number | bigint, b: number | bigint): boolean {
  switch (operator) {
    case "==":
      return a <= b && a >= b;
    case "!=":
      return !(a <= b && a >= b);
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
  }
}

const ONE = new Float(1);
const ZERO = new Float(0);

function mask(entries: List, test: (entry: number | bigint) => boolean): List {
  return entries.map((entry) => {
    if (isList(entry)) return mask(entry, test);
    return test(exact(entry as Int | Float)) ? ONE : ZERO;
  });
}

/** Being the same object is no shortcut: a value that holds NaN or a Function differs from itself. */
export function equal(a: Value, b: Value): boolean {
  return typeof a !== "object" && typeof b !== "object" ? a === b : new Equality().holds(a, b);
}

/** A pair that took fewer steps than this is compared again sooner than it is remembered. */
const WORTH_REMEMBERING = 256;

/** One comparison. It remembers equal parts, since `x = [x, x]` doubles the paths to them at every step. */
class Equality {
  private steps = 0;
  private settled: Map<Value, Set<Value>> | undefined;

  holds(a: Value, b: Value): boolean {
    this.steps++;
    if (a === null || b === null || (typeof a !== "object" && typeof b !== "object")) return a === b;
    if (isNumber(a)) return isNumber(b) && holds("==", exact(a), exact(b));
    if (this.settled?.get(a)?.has(b)) return true;
    const before = this.steps;
    if (!this.ofContents(a, b)) return false;
    if (this.steps - before >= WORTH_REMEMBERING) {
      this.settled ??= new Map();
      this.settled.set(a, (this.settled.get(a) ?? new Set<Value>()).add(b));
    }
    return true;
  }

  private ofContents(a: Value, b: Value): boolean {
    if (isList(a)) return isList(b) && this.ofLists(a, b);
    if (a instanceof SomaMap) return b instanceof SomaMap && this.ofMaps(a, b);
    if (!(a instanceof Variant && b instanceof Variant)) return false;
    return a.definition === b.definition && this.holds(a.payload, b.payload);
  }

  private ofLists(a: List, b: List): boolean {
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!this.holds(a[i] as Value, b[i] as Value)) return false;
    return true;
  }

  private ofMaps(a: SomaMap, b: SomaMap): boolean {
    if (a.size !== b.size) return false;
    for (const [key, position] of a.layout) {
      const other = b.get(key);
      if (other === undefined || !this.holds(a.cells[position] as Value, other)) return false;
    }
    return true;
  }
}

export function condition(value: Value): boolean {
  if (value === true) return true;
  if (value === false || value === null) return false;
  return raise("type", `a condition must be a Bool, got ${describe(value)}; compare it with something`);
}
