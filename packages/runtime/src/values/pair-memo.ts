/**
 * For a walk over values that may hold one part many times: `x = [x, x]` doubles the paths to it at every step.
 * A memo lasts for one walk, since a variable may change its List or Map in place afterwards.
 */

/** A pair that took fewer steps than this is worked out again sooner than it is remembered. */
const WORTH_REMEMBERING = 256;

export class PairMemo<Result> {
  #steps = 0;
  #known: Map<object, Map<object, Result>> | undefined;

  /** What `work` gives for this pair. `size` is how many elements it visits itself, not counting theirs. */
  of(a: object, b: object, size: number, work: () => Result): Result {
    const known = this.#known?.get(a)?.get(b);
    if (known !== undefined) return known;
    const before = this.#steps;
    this.#steps += size;
    const result = work();
    if (this.#steps - before >= WORTH_REMEMBERING) {
      this.#known ??= new Map();
      this.#known.set(a, (this.#known.get(a) ?? new Map<object, Result>()).set(b, result));
    }
    return result;
  }
}
