/**
 * Proves that a guard can hold, by finding values for which it does. Variables and stored entries get their
 * values as the guard reads them, from the constants that it mentions and their neighbours.
 * An attempt that meets anything not modelled exactly is dropped, so a success is a real one.
 */

import type { Slot } from "@soma/lang";
import { remembered } from "../collections";
import { anyChoices, type Choose } from "./choices";
import { truthOf } from "./condition";
import { calculate, compare, constantsIn, isNumeric, isVariant, type Scalar, stringsAround, type Term } from "./terms";

/** Unless the guard has a Float in it its numbers may well be Ints, so that `n > 0 && n < 1` stays in doubt. */
export function hasWitness(guard: Term, allowsFractions: boolean): boolean {
  const constants = constantsIn(guard);
  const found = anyChoices((choose) => {
    const world = new World(constants, choose, allowsFractions);
    return truthOf(guard, (term) => world.evaluate(term)) === true && world.isPossible();
  });
  return found === true;
}

/** A Map, of which only the parts that the guard has looked at are decided. */
class Container {
  readonly entries = new Map<string, Value>();
  size: number | undefined;

  constructor(readonly valueType?: string) {}
}

type Value = Scalar | Container;

const FITS: ReadonlyMap<string | undefined, (value: Value) => boolean> = new Map([
  ["Int", (value: Value) => typeof value === "bigint" || Number.isInteger(value)],
  ["Float", (value: Value) => typeof value === "number"],
  ["String", (value: Value) => typeof value === "string"],
  ["Bool", (value: Value) => typeof value === "boolean"],
]);

/** The variables that a guard is given, and the clock. */
const VARIABLE_TYPES: ReadonlyMap<string, string> = new Map([
  ["_id", "String"],
  ["_from", "String"],
  ["now()", "Int"],
  ["now_ms()", "Int"],
]);

/** How far beyond the known numbers to try, so that later ones fit in between, as in `a > b && b > 0`. */
const ROOM = 1024;

class World {
  readonly #seen: Scalar[];
  readonly #allowsFractions: boolean;
  readonly #choose: Choose;
  readonly #variables = new Map<string, Value>();
  readonly #slots = new Map<Slot, Container>();
  readonly #counted: Container[] = [];

  constructor(constants: readonly Scalar[], choose: Choose, allowsFractions: boolean) {
    this.#seen = [0, ...constants];
    this.#choose = choose;
    this.#allowsFractions = allowsFractions;
  }

  /** Whether each Map has room for the entries that were read from it. */
  isPossible(): boolean {
    return this.#counted.every(
      ({ entries, size = 0 }) => [...entries.values()].filter((value) => value !== null).length <= size,
    );
  }

  /** Nothing where the term raises or is not modelled. */
  evaluate(term: Term): Value | undefined {
    switch (term.kind) {
      case "constant":
        return term.value;
      case "!":
      case "&&":
      case "||":
        return truthOf(term, (atom) => this.evaluate(atom));
      case "??":
        return term.operands.reduce<Value | undefined>(
          (value, next) => (value === null ? this.evaluate(next) : value),
          null,
        );
      case "compare":
        return compareValues(term, this.#operandsOf(term));
      case "calculate":
        return calculate(term.calculation, this.#operandsOf(term));
      case "variable":
        return this.#decide(this.#variables, term.name, () => this.#options(VARIABLE_TYPES.get(term.name)));
      case "slot":
        return this.#contentOf(term.slot);
      case "entry":
        return this.#entry(this.#operandsOf(term));
      case "has": {
        const entry = this.#entry(this.#operandsOf(term));
        return entry === undefined ? undefined : entry !== null;
      }
      case "size":
      case "size-field":
        return this.#size(this.#operandsOf(term));
      case "opaque":
        return undefined;
    }
  }

  #operandsOf({ operands }: { readonly operands: readonly Term[] }): (Value | undefined)[] {
    return operands.map((operand) => this.evaluate(operand));
  }

  #contentOf(slot: Slot): Container {
    return remembered(this.#slots, slot, () => new Container(slot.valueType?.name));
  }

  #entry([container, key]: readonly (Value | undefined)[]): Value | undefined {
    if (!(container instanceof Container) || (typeof key !== "string" && !Number.isSafeInteger(key))) return undefined;
    return this.#decide(container.entries, String(key), () => [...this.#options(container.valueType), null]);
  }

  #size([container]: readonly (Value | undefined)[]): number | undefined {
    if (typeof container === "string") return [...container].length;
    if (!(container instanceof Container)) return undefined;
    if (container.size === undefined) {
      const isCount = (n: number | bigint): n is number => Number.isSafeInteger(n) && n >= 0;
      container.size = this.#choose(() => this.#numbers().filter(isCount)) ?? 0;
      this.#seen.push(container.size);
      this.#counted.push(container);
    }
    return container.size;
  }

  #decide(decided: Map<string, Value>, name: string, listOptions: () => readonly Value[]): Value | undefined {
    if (decided.has(name)) return decided.get(name);
    const chosen = this.#choose(listOptions) ?? null;
    // An option outlives this attempt, and a Map is filled in as it is read.
    const value = chosen instanceof Container ? new Container() : chosen;
    decided.set(name, value);
    if (!(value instanceof Container)) this.#seen.push(value);
    return value;
  }

  #options(type: string | undefined): Value[] {
    const variants = [...this.#seen.filter(isVariant), { variant: "?" }];
    const values = [new Container(), true, ...this.#numbers(), ...stringsAround(this.#seen), false, ...variants];
    const fits = FITS.get(type);
    return fits ? values.filter(fits) : [...values, null];
  }

  #numbers(): (number | bigint)[] {
    const seen = [...new Set(this.#seen.filter(isNumeric))];
    const around = seen.flatMap((n): (number | bigint)[] =>
      typeof n === "bigint" ? [n + 1n, n, n - 1n] : [n + 1, n, n - 1],
    );
    const sorted = seen.filter((n) => typeof n === "number").sort((a, b) => a - b);
    const between = sorted.slice(1).map((n, at) => (n + (sorted[at] ?? n)) / 2);
    const beyond = [(sorted.at(-1) ?? 0) + ROOM, (sorted[0] ?? 0) - ROOM];
    return [...new Set([...around, ...beyond, ...(this.#allowsFractions ? between : between.map(Math.floor))])];
  }
}

function compareValues(
  { operator }: Term & { kind: "compare" },
  [left, right]: (Value | undefined)[],
): boolean | undefined {
  if (left === undefined || right === undefined) return undefined;
  if (!(left instanceof Container || right instanceof Container)) return compare(operator, left, right);
  // Against `()` a Map behaves as any other value; nothing else about comparing one is modelled.
  return left === null || right === null ? compare(operator, true, null) : undefined;
}
