/**
 * A term names one value that a run computes. The same operation on the same terms is the same term, so what a
 * `require` shows of `len(rows)` or `a - b` is found again wherever that is written next. Nothing is ever
 * retracted: a variable that is assigned, or a slot that is written, simply stands for another term from then on.
 */
import type * as syntax from "@soma/lang/syntax";
import { remembered } from "../collections";
import type { Result } from "../intervals/comparison";
import { ANYTHING, type Estimate, estimate, ONLY_UNIT, ofLiteral } from "../intervals/estimate";
import { type Operation, operationOf } from "../intervals/operations";

export interface Term {
  /** Later terms have greater ids. */
  readonly id: number;
  /** Empty for a constant, or a value that came from nowhere that is modelled. */
  readonly operator: string;
  readonly operands: readonly Term[];
  /** What it gives for estimates of its operands. Absent if the operator is not modelled. */
  readonly operation: ((operands: readonly Estimate[]) => Result) | undefined;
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

const NONE: readonly Term[] = [];

export class Terms {
  #count = 0;
  /** By their operator, and then by their operands. */
  readonly #known = new Map<string, Map<unknown, Term>>();
  /** By their kind, and then by their value. */
  readonly #constants = new Map<string, Map<unknown, Term>>();

  /** The id of the latest term. */
  get now(): number {
    return this.#count;
  }

  /** A value that is like no other. `sources` are those that it was chosen or converted from. */
  unknown(bounds: Estimate = ANYTHING, sources: readonly Term[] = NONE): Term {
    const id = ++this.#count;
    return newTerm(id, "", NONE, bounds, id, sources);
  }

  literal(literal: syntax.Literal): Term {
    if (literal.kind === "unit") return this.unit();
    // A Map takes 0.0 and -0.0 for one key, and a division tells them apart.
    return this.#constant(literal.kind, Object.is(literal.value, -0) ? "-0" : literal.value, () => ofLiteral(literal));
  }

  int(value: bigint): Term {
    return this.#constant("int", value, () => estimate({ ints: { low: value, high: value } }));
  }

  text(value: string): Term {
    return this.#constant("string", value, () => estimate({ texts: [value] }));
  }

  unit(): Term {
    return this.#constant("unit", null, () => ONLY_UNIT);
  }

  variant(name: string): Term {
    return this.#constant("variant", name, () => estimate({ variants: [name] }));
  }

  /** The operation must give the same value whenever its operands are the same. */
  of(operator: string, operands: readonly Term[], bounds: Estimate = ANYTHING): Term {
    return remembered(remembered(this.#known, operator, newTable), keyOf(operands), () => {
      const newest = operands.reduce((newest, operand) => Math.max(newest, operand.newest), 0);
      return newTerm(++this.#count, operator, operands, bounds, newest, operands);
    });
  }

  #constant(kind: string, value: unknown, bounds: () => Estimate): Term {
    const table = remembered(this.#constants, kind, newTable);
    return remembered(table, value, () => newTerm(++this.#count, "", NONE, bounds(), 0, NONE));
  }
}

function newTable(): Map<unknown, Term> {
  return new Map();
}

/** One or two ids make one number, by Cantor's pairing, which a Map finds faster than a text. */
function keyOf(operands: readonly Term[]): number | string {
  if (operands.length > 2) return operands.map(({ id }) => id).join();
  const [first, second] = [operands[0]?.id ?? 0, operands[1]?.id ?? 0];
  return ((first + second) * (first + second + 1)) / 2 + second;
}

/** Most terms are estimated many times over, from operands of which nothing new is known. */
function rememberingLast(operation: Operation): Term["operation"] {
  let last: { readonly operands: readonly Estimate[]; readonly result: Result } | undefined;
  return (operands) => {
    if (!last?.operands.every((operand, at) => operand === operands[at]))
      last = { operands, result: operation(...operands) };
    return last.result;
  };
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
  const operation = operands.length > 0 ? operationOf(operator, operands.length) : undefined;
  return {
    id,
    operator,
    operands,
    operation: operation && rememberingLast(operation),
    bounds,
    newest,
    firstRead: operator === ENTRY ? id : firstRead,
    isQuotient,
  };
}
