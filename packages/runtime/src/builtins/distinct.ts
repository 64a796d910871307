/** Finds the structurally different values of a List in linear time. */
import { SomaMap } from "../values/map";
import { TextBuilder } from "../values/text";
import { Float, isList, type List, type Value, Variant } from "../values/value";

/** The first item for each different key. */
export function distinctBy(items: List, keyOf: (item: Value) => Value): List {
  const simple = new Set<Value>();
  const fingerprints = new Set<string>();
  return items.filter((item) => {
    const key = keyOf(item);
    const scalar = key instanceof Float && Number.isSafeInteger(key.value) ? key.value : key;
    if (typeof scalar !== "object" && typeof scalar !== "bigint") return addIfNew(simple, scalar);
    const fingerprint = new TextBuilder();
    return !writeFingerprint(key, fingerprint) || addIfNew(fingerprints, fingerprint.text());
  });
}

function addIfNew<Member>(set: Set<Member>, member: Member): boolean {
  return set.size < set.add(member).size;
}

/** Writes a text that only equal values share. False for a value that equals nothing, as one holding NaN does. */
function writeFingerprint(value: Value, output: TextBuilder): boolean {
  if (isList(value)) {
    output.add(`[${value.length} `);
    return value.every((item) => writeFingerprint(item, output));
  }
  if (value instanceof SomaMap) {
    output.add(`{${value.size} `);
    const keys = value.keys().sort();
    return keys.every((key) => writeFingerprint(key, output) && writeFingerprint(value.get(key) as Value, output));
  }
  if (value instanceof Variant) {
    output.add(`(${value.definition.name} `);
    return writeFingerprint(value.payload, output);
  }
  const scalar = scalarFingerprint(value);
  if (scalar !== undefined) output.add(`${scalar} `);
  return scalar !== undefined;
}

function scalarFingerprint(value: Value): string | undefined {
  if (typeof value === "string") return `"${value.length} ${value}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (!(value instanceof Float) || Number.isNaN(value.value)) return undefined;
  return String(Number.isInteger(value.value) ? BigInt(value.value) : value.value);
}
