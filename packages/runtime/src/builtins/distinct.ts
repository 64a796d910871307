/** Finds the structurally different values of a List in linear time. */
import { SomaMap } from "../values/map";
import { Float, isList, type List, type Value, Variant } from "../values/value";

/** The first item for each different key. */
export function distinctBy(items: List, keyOf: (item: Value) => Value): List {
  const simple = new Set<Value>();
  const compound = new Set<string>();
  const fingerprints = new Fingerprints();
  return items.filter((item) => {
    const key = keyOf(item);
    const scalar = key instanceof Float && Number.isSafeInteger(key.value) ? key.value : key;
    if (typeof scalar !== "object" && typeof scalar !== "bigint") return addIfNew(simple, scalar);
    const fingerprint = fingerprints.of(key);
    return fingerprint === null || addIfNew(compound, fingerprint);
  });
}

function addIfNew<Member>(set: Set<Member>, member: Member): boolean {
  return set.size < set.add(member).size;
}

const LONGEST_FINGERPRINT = 64;

/** Short texts that only equal values share. A long one is replaced by a number, so a part held many times is read once. */
class Fingerprints {
  readonly #numbers = new Map<string, string>();
  readonly #known = new Map<Value, string | null>();

  /** `null` for a value that equals nothing, as one holding NaN does. */
  of(value: Value): string | null {
    const known = this.#known.get(value);
    if (known !== undefined) return known;
    const text = this.#spell(value);
    if (text !== null && text.length <= LONGEST_FINGERPRINT) return text;
    const fingerprint = text && this.#numberOf(text);
    this.#known.set(value, fingerprint);
    return fingerprint;
  }

  #spell(value: Value): string | null {
    if (typeof value === "string") return `"${value.length} ${value}`;
    if (typeof value !== "object" || value === null) return String(value);
    if (isList(value)) return this.#sequence("[", value);
    if (value instanceof Variant) return this.#sequence(`(${value.definition.name} `, [value.payload]);
    if (value instanceof SomaMap) {
      const keys = value.keys().sort();
      return this.#sequence("{", [...keys, ...keys.map((key) => value.get(key) as Value)]);
    }
    if (!(value instanceof Float) || Number.isNaN(value.value)) return null;
    return String(Number.isInteger(value.value) ? BigInt(value.value) : value.value);
  }

  #sequence(opening: string, items: List): string | null {
    const parts = items.map((item) => this.of(item));
    return parts.includes(null) ? null : `${opening}${parts.length} ${parts.join(" ")}`;
  }

  #numberOf(text: string): string {
    const number = this.#numbers.get(text) ?? `#${this.#numbers.size}`;
    this.#numbers.set(text, number);
    return number;
  }
}
