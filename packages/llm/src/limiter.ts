/**
 * Requests and tokens a minute, over a sliding window. Rounds are let through in the order they came, by one timer,
 * so a round costs the same however many others wait.
 */
import { ModelError } from "./errors";
import { abortable, deferred, sleep, startTimer } from "./wait";

const WINDOW_MS = 60_000;

export interface Demand {
  readonly tokens: number;
  readonly rpm: number;
  readonly tpm: number;
}

interface Waiter extends Demand {
  readonly signal: AbortSignal;
  admit(): void;
}

export class RateLimiter {
  readonly #waiting = new Queue<Waiter>();
  readonly #window = new Queue<{ readonly leavesAt: number; readonly tokens: number }>();
  #tokensInWindow = 0;
  #heldUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Holds back every caller, those without limits too. */
  hold(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, performance.now() + ms);
  }

  /** Resolves when a request may be sent. A round without limits is not counted, so it starves no other. */
  async admit(demand: Demand, signal: AbortSignal): Promise<void> {
    const { tokens, rpm, tpm } = demand;
    if (tpm > 0 && tokens > tpm) {
      throw new ModelError(`this round needs ${tokens} tokens and tpm is ${tpm}: lower max_tokens, or raise tpm`);
    }
    if (rpm > 0 || tpm > 0) return this.#queue(demand, signal);
    while (this.#heldUntil > performance.now()) await sleep(this.#heldUntil - performance.now(), signal);
  }

  async #queue(demand: Demand, signal: AbortSignal): Promise<void> {
    const { promise, resolve } = deferred();
    const waiter = { ...demand, signal, admit: resolve };
    this.#waiting.push(waiter);
    if (this.#waiting.first === waiter) this.#advance();
    try {
      await abortable(promise, signal);
    } finally {
      // A round that gave up further back is dropped when it reaches the front.
      if (this.#waiting.first === waiter) this.#advance();
    }
  }

  #advance(): void {
    clearTimeout(this.#timer);
    const now = performance.now();
    this.#expire(now);
    for (let next = this.#waiting.first; next !== undefined; next = this.#waiting.first) {
      if (!next.signal.aborted) {
        const blockedUntil = Math.max(this.#heldUntil, this.#fits(next) ? 0 : (this.#window.first?.leavesAt ?? 0));
        if (blockedUntil > now) {
          this.#timer = startTimer(blockedUntil - now, () => this.#advance());
          return;
        }
        this.#window.push({ leavesAt: now + WINDOW_MS, tokens: next.tokens });
        this.#tokensInWindow += next.tokens;
        next.admit();
      }
      this.#waiting.dropFirst();
    }
  }

  #expire(now: number): void {
    for (let old = this.#window.first; old !== undefined && old.leavesAt <= now; old = this.#window.first) {
      this.#tokensInWindow -= old.tokens;
      this.#window.dropFirst();
    }
  }

  #fits({ tokens, rpm, tpm }: Demand): boolean {
    return (rpm === 0 || this.#window.size < rpm) && (tpm === 0 || this.#tokensInWindow + tokens <= tpm);
  }
}

/** `Array.shift` copies a long array, which would make draining one quadratic. */
class Queue<T> {
  #items: T[] = [];
  #start = 0;

  get size(): number {
    return this.#items.length - this.#start;
  }

  get first(): T | undefined {
    return this.#items[this.#start];
  }

  push(item: T): void {
    this.#items.push(item);
  }

  dropFirst(): void {
    this.#start++;
    if (this.#start < this.size) return;
    this.#items = this.#items.slice(this.#start);
    this.#start = 0;
  }
}
