/** The few numbers that generated code keeps up to date, and the deadline that it counts down to. */
import { type Location, locate, type Span } from "@soma/lang";
import { FatalError } from "../errors";

/** Loop iterations and calls between two looks at the clock. */
const FUEL = 1000;

/** What a builtin or a slot access counts as, since one may work through millions of items. */
export const OPERATION_FUEL = 100;

export class Meter {
  /** The place of the latest operation that could raise, as an index into `sites`. */
  site = -1;
  /** The call depth, set before a builtin that may call a lambda. */
  depth = 0;
  fuel = FUEL;
  readonly #sites: Span[] = [];
  #expiresAt = Infinity;

  constructor(
    /** How long one invocation may take, in milliseconds. */
    readonly deadline: number | undefined,
  ) {}

  addSite(span: Span): number {
    return this.#sites.push(span) - 1;
  }

  get location(): Location | undefined {
    const span = this.#sites[this.site];
    return span && locate(span);
  }

  get remaining(): number {
    return this.#expiresAt - performance.now();
  }

  start(): void {
    this.site = -1;
    this.#expiresAt = performance.now() + (this.deadline ?? Infinity);
  }

  /** No timer can fire inside a loop, so loops and calls come here every so often. */
  refuel(): void {
    if (this.remaining <= 0) throw this.expired();
    this.fuel = FUEL;
  }

  expired(): FatalError {
    return new FatalError("deadline", `the handler did not finish within ${this.deadline} ms, and was rolled back`);
  }
}
