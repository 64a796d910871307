/**
 * A term names one value that a run computes. The same operation on the same terms is the same term, so what a
 * `require` shows of `len(rows)` or `a - b` is found again wherever that is written next. Nothing is ever
 * retracted: a variable that is assigned, or a slot that is written, simply stands for another term from then on.
 */
import type * as syntax from "@soma/lang/syntax";
import { ANYTHING, type Estimate, estimate, ONLY_UNIT, ofLiteral } from "../intervals/estimate";
import { type Operation, operationOf } from "../intervals/operations";

export interface Term {
  /** Later terms have greater ids. */
  readonly id: number;
  /** Empty for a constant, or a value that came from nowhere that is modelled. */
  readonly operator: string;
  readonly operands: readonly Term[];
  /** Absent if the operator is not modelled. */
  readonly operation: Operation | undefined;
  /** What holds of it on every path. */
  readonly bounds: Estimate;
  /** The id of the latest unknown value that it depends on; 0 for a constant. */
  readonly newest: number;
  /** The id of the earliest entry read from a slot that went into it. */
  readonly firstRead: number;
  /** Whether a `/` went into it. */
  readonly isQuotient: boolean;
}

/** The operator of a term for an entry of a slot. Its operands are the slot's content and the key. */
export const ENTRY = "entry of";

export class Terms {
  #count = 0;
  readonly #known = new Map<string, Term>();

  /** The id of the latest term. */
  get now(): number {
    return this.#count;
  }

  /** A value that is like no other. `sources` are those that it was chosen or converted from. */
  unknown(bounds: Estimate = ANYTHING, sources: readonly Term[] = []): Term {
    const id = ++this.#count;
    return newTerm(id, "", [], bounds, id, sources);
  }

  literal(literal: syntax.Literal): Term {
    // 0.0 and -0.0 print alike, and are told apart only by a division.
    const text = literal.kind === "unit" ? "" : Object.is(literal.value, -0) ? "-0" : literal.value;
    return this.#constant(`${literal.kind} ${text}`, () => ofLiteral(literal));
  }

  int(value: bigint): Term {
    return this.#constant(`int ${value}`, () => estimate({ ints: { low: value, high: value } }));
  }

  text(value: string): Term {
    return this.#constant(`string ${value}`, () => estimate({ texts: [value] }));
  }

  unit(): Term {
    return this.#constant("unit ", () => ONLY_UNIT);
  }

  variant(name: string): Term {
    return this.#constant(`variant ${name}`, () => estimate({ variants: [name] }));
  }

  /** The operation must give the same value whenever its operands are the same. */
  of(operator: string, operands: readonly Term[], bounds: Estimate = ANYTHING): Term {
    let key = `(${operator}`;
    for (const { id } of operands) key += ` ${id}`;
    const known = this.#known.get(key);
    if (known) return known;
    const newest = operands.reduce((newest, operand) => Math.max(newest, operand.newest), 0);
    const term = newTerm(++this.#count, operator, operands, bounds, newest, operands);
    this.#known.set(key, term);
    return term;
  }

  #constant(key: string, bounds: () => Estimate): Term {
    const term = this.#known.get(key) ?? newTerm(++this.#count, "", [], bounds(), 0, []);
    this.#known.set(key, term);
    return term;
  }
}

function newTerm(
  id: number,
  operator: string,
  operands: readonly Term[],
  bounds: Estimate,
  newest: number,
  sources: readonly Term[],
): Term {
  let firstRead = Infinity;
  let isQuotient = operator === "/";
  for (const source of sources) {
    firstRead = Math.min(firstRead, source.firstRead);
    isQuotient ||= source.isQuotient;
  }
  const operation = operationOf(operator, operands.length);
  return {
    id,
    operator,
    operands,
    operation,
    bounds,
    newest,
    firstRead: operator === ENTRY ? id : firstRead,
    isQuotient,
  };
}
