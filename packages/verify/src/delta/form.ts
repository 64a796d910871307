/**
 * Code reduced to its meaning, with no layout and no names of variables. Equal forms are one object, so comparing
 * two is instant however much they share. Both versions of a program take their forms from one table.
 */
import { remembered } from "../collections";

export interface Form {
  readonly id: number;
  readonly label: string;
  readonly parts: readonly Form[];
  /** Set for a numeric literal. */
  readonly number: bigint | number | undefined;
}

export class Forms {
  readonly #known = new Map<string, Form>();

  make(label: string, parts: readonly Form[] = [], number?: bigint | number): Form {
    const key = `${parts.map(({ id }) => id)} ${label}`;
    return remembered(this.#known, key, () => ({ id: this.#known.size, label, parts, number }));
  }

  parameter(position: number): Form {
    return this.make(`parameter ${position}`);
  }

  /** `a > b` is `b < a`, and the two sides of `==` have no order. */
  binary(operator: string, left: Form, right: Form): Form {
    if (operator === ">" || operator === ">=") return this.make(operator.replace(">", "<"), [right, left]);
    const isSwapped = (operator === "==" || operator === "!=") && left.id > right.id;
    return this.make(operator, isSwapped ? [right, left] : [left, right]);
  }

  /** An ordering is not turned round, since NaN fails both `a < b` and `a >= b`. */
  not(operand: Form): Form {
    if (operand.label === "==" || operand.label === "!=") {
      return this.make(operand.label === "==" ? "!=" : "==", operand.parts);
    }
    return (operand.label === "!" && operand.parts[0]) || this.make("!", [operand]);
  }

  all([first = this.make("true"), ...others]: readonly Form[]): Form {
    return others.reduce((left, right) => this.make("&&", [left, right]), first);
  }
}

/** The operands of a chain of `&&` or of `||`. A form that repeats its parts is never written out. */
export function operandsOf(form: Form, operator: "&&" | "||"): Form[] {
  const found = new Set([form]);
  for (const { label, parts } of found) if (label === operator) for (const part of parts) found.add(part);
  return [...found].filter(({ label }) => label !== operator);
}
