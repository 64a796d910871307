/** Limits on tokens. Rounds that run at the same time reserve their worst case, so that together they keep to one. */
import { raise } from "../errors";

abstract class Allowance {
  used = 0;
  limit = Infinity;
  protected reserved = 0;
  readonly #waiting: (() => void)[] = [];

  protected released(): Promise<void> {
    return new Promise((wake) => this.#waiting.push(wake));
  }

  /** Replaces a reservation by what the round really cost. */
  settle(reservation: number, charge: number): void {
    this.reserved -= reservation;
    this.used += charge;
    this.wake();
  }

  protected wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}

/** What `set_budget` sets. It is soft: a round that starts within it may overshoot. */
export class Budget extends Allowance {
  get remaining(): number {
    return Math.max(this.limit - this.used, 0);
  }

  restart(tokens: number): void {
    this.used = 0;
    this.limit = tokens;
  }

  lower(tokens: number): void {
    this.limit = Math.min(this.limit, this.used + tokens);
  }

  /** `needed` is the estimate of a new prompt. */
  assertOpen(needed = 0): void {
    if (this.remaining === 0) raise("budget", `budget: all ${this.limit} tokens are spent (${this.used} used)`);
    if (needed > this.remaining) {
      raise(
        "budget",
        `budget: the prompt takes about ${needed} tokens, and ${this.remaining} of ${this.limit} are left`,
      );
    }
  }

  /** Only voters share a budget. One that holds the lock cannot wait for the others, and goes by what is spent. */
  async reserve(tokens: number, mayWait: boolean): Promise<void> {
    while (mayWait && this.reserved > 0 && this.reserved >= this.remaining) await this.released();
    this.assertOpen();
    this.reserved += tokens;
  }
}

/** A horde's `budget_tokens`. It is hard: a round starts only if its worst case fits, here and in every ancestor. */
export class Ceiling extends Allowance {
  isExhausted = false;
  /** The end of the line of rounds that wait. Only the first is woken, however many there are. */
  #line: Promise<unknown> = Promise.resolve();

  constructor(
    readonly horde: string,
    readonly parent: Ceiling | undefined,
  ) {
    super();
  }

  /** Itself first. */
  get lineage(): Ceiling[] {
    const lineage: Ceiling[] = [this];
    for (let next = this.parent; next; next = next.parent) lineage.push(next);
    return lineage;
  }

  reserve(tokens: number, mayWait: boolean): Promise<void> {
    if (!mayWait) return this.#take(tokens, false);
    const turn = this.#line.then(() => this.#take(tokens, true));
    this.#line = turn.catch(() => undefined);
    return turn;
  }

  async #take(tokens: number, mayWait: boolean): Promise<void> {
    const { lineage } = this;
    const fits = (each: Ceiling): boolean => !each.isExhausted && each.used + tokens <= each.limit;
    const isBlocked = (each: Ceiling): boolean => each.used + each.reserved + tokens > each.limit;
    for (let blocked = lineage.find(isBlocked); blocked && mayWait && lineage.every(fits); ) {
      await blocked.released();
      blocked = lineage.find(isBlocked);
    }
    const full = lineage.find((each) => !fits(each)) ?? lineage.find(isBlocked);
    if (full) this.#exhaustUpTo(full, tokens);
    for (const each of lineage) each.reserved += tokens;
  }

  override settle(reservation: number, charge: number): void {
    for (const each of this.lineage) Allowance.prototype.settle.call(each, reservation, charge);
  }

  #exhaustUpTo(full: Ceiling, tokens: number): never {
    const { lineage } = this;
    for (const each of lineage.slice(0, lineage.indexOf(full) + 1)) {
      each.isExhausted = true;
      each.wake();
    }
    const state = `${full.used} of its ${full.limit} tokens are used, and this round may take ${tokens}`;
    return raise("budget", `budget: the horde ${full.horde} is exhausted: ${state}`);
  }
}
