/**
 * Strings are numbered, so that no text of the program reaches the solver. The text of the Int `n` is `2n`, which
 * makes `1` and `"1"` one key; every other String is odd. The numbering is one to one, so keys are equal exactly
 * when their texts are, and a String that is not known may be any of them.
 */
import { equals, less, not, times } from "../smt/logic";
import { isNode, type Term, unknown } from "../smt/term";

const DECIMAL = /^(0|-?[1-9]\d*)$/;

export class Texts {
  readonly #keys = new Map<string, bigint>();
  readonly #texts: string[] = [];

  keyOf(text: string): bigint {
    if (DECIMAL.test(text)) return 2n * BigInt(text);
    const key = this.#keys.get(text) ?? 2n * BigInt(this.#texts.push(text)) - 1n;
    this.#keys.set(text, key);
    return key;
  }

  /** The String, if the key is a constant that stands for a known one. */
  textOf(key: Term): string | undefined {
    if (typeof key !== "bigint") return undefined;
    return key % 2n === 0n ? String(key / 2n) : this.#texts[Number((key - 1n) / 2n)];
  }

  isKnown(text: string): boolean {
    return this.#keys.has(text);
  }

  /** In code points. */
  lengthOf(key: Term): Term {
    const known = this.textOf(key);
    if (known !== undefined) return BigInt([...known].length);
    const length = unknown("text_length", "Int", key);
    length.facts ??= [not(less(length, 0n)), equals(equals(length, 0n), equals(key, this.keyOf("")))];
    return length;
  }

  /** Built Strings may collide, with each other and with literals: nothing is known of one but its parts. */
  join(left: Term, right: Term): Term {
    const [a, b] = [this.textOf(left), this.textOf(right)];
    if (a === "") return right;
    if (b === "") return left;
    const isShort = a !== undefined && b !== undefined && a.length + b.length < MAX_FOLDED_LENGTH;
    return isShort ? this.keyOf(a + b) : unknown("joined", "Int", left, right);
  }
}

const MAX_FOLDED_LENGTH = 1000;

export function keyOfInt(n: Term): Term {
  return times(2n, n);
}

export function isJoined(key: Term): boolean {
  return isNode(key) && key.name === "joined_2";
}
