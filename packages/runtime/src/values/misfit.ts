/** Why a value does not have a declared type. It is returned, not raised, so that each caller words its own error. */
import type { Value } from "./value";

/** Gives the value as the type holds it, which is the same object unless something in it was converted. */
export type Fit = (value: Value) => Value | Misfit;

export class Misfit {
  constructor(
    /** Such as `Int`. */
    readonly wanted: string,
    /** Such as `String abc`. */
    readonly found: string,
    /** Where in the value, such as `[2].price`; empty for the value itself. */
    readonly path = "",
  ) {}

  /** Follows a subject: `parameter 'n' expects Int, got String abc`. */
  get problem(): string {
    return `expects ${this.mismatch}`;
  }

  /** Follows a verb: `slot 's': expected Int, got String abc`. */
  get mismatch(): string {
    return `${this.wanted}, got ${this.found}${this.path && ` (at ${this.path})`}`;
  }

  /** The same misfit, seen from the List, Map or record that holds the value. */
  within(step: string): Misfit {
    return new Misfit(this.wanted, this.found, step + this.path);
  }
}
