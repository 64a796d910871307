/**
 * Proves that a guard can never hold. Everything but logic and comparisons counts as an unknown that may be
 * any value, which can only make more guards hold. Comparisons see only order and equality, so it is enough to
 * try each unknown at, between and beyond the values seen so far: `n > 5 && n < 3` fails for 2, 3, 4, 5 and 6.
 */
import { anyChoices, type Choose } from "./choices";
import { truthOf } from "./condition";
import { compare, constantsIn, type Identity, isVariant, type Scalar, stringsAround, type Term } from "./terms";

export function isContradictory(guard: Term): boolean {
  const constants = constantsIn(guard);
  if (constants.some((value) => typeof value === "bigint")) return false;
  const mayHold = anyChoices((choose) => {
    const world = new World(constants, choose);
    return truthOf(guard, (term) => world.atom(term)) === true || world.isInexact;
  });
  return mayHold === false;
}

/** One assignment of values to the unknowns, made as they are met. */
class World {
  /** Whether the values tried may have left out a case. */
  isInexact = false;
  readonly #seen: Scalar[];
  readonly #choose: Choose;
  readonly #unknowns = new Map<Identity, Scalar>();

  constructor(constants: readonly Scalar[], choose: Choose) {
    this.#seen = [0, ...constants];
    this.#choose = choose;
  }

  atom(term: Term): Scalar | undefined {
    if (term.kind !== "compare") return this.#valueOf(term);
    const [left = null, right = null] = term.operands.map((operand) => this.#valueOf(operand));
    const result = compare(term.operator, left, right);
    if (result === undefined && typeof left === "string" && typeof right === "string") this.isInexact = true;
    return result;
  }

  /** A comparison used as a value is an unknown too, since on a List it gives a mask and not a Bool. */
  #valueOf(term: Term): Scalar {
    if (term.kind === "constant") return term.value;
    if (term.kind === "??") return term.operands.reduce<Scalar>((value, next) => value ?? this.#valueOf(next), null);
    let value = this.#unknowns.get(term.identity);
    if (value === undefined) {
      value = this.#choose(() => this.#options(term)) ?? null;
      this.#unknowns.set(term.identity, value);
      this.#seen.push(value);
    }
    return value;
  }

  #options({ kind }: Term): Scalar[] {
    return kind === "size" ? this.#numbers().filter((n) => n >= 0) : [...this.#numbers(), ...this.#others()];
  }

  #numbers(): number[] {
    const seen = [...new Set(this.#seen)].filter((value) => typeof value === "number").filter((n) => !Number.isNaN(n));
    const points = [...seen.sort((a, b) => a - b), Number.POSITIVE_INFINITY];
    const numbers = points.flatMap((point, at) => {
      const below = points[at - 1];
      if (below === undefined) return [point - 1, point];
      return at === seen.length ? [below + 1] : [(below + point) / 2, point];
    });
    // Rounding can close a gap that an Int would fit into.
    if (new Set(numbers).size < numbers.length) this.isInexact = true;
    return numbers;
  }

  /** Numbers stand in for Lists and Maps, and for Strings and variants where the guard spells out none. */
  #others(): Scalar[] {
    const others: Scalar[] = [Number.NaN, true, false, null];
    const strings = stringsAround(this.#seen);
    if (strings.length > 1) others.push(...strings);
    const variants = this.#seen.filter(isVariant);
    if (variants.length > 0) others.push(...variants, { variant: `?${variants.length}` }, { variant: undefined });
    return others;
  }
}
