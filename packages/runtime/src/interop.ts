/** Plain JavaScript values to Soma's, and back. */
import type { BuiltinContext } from "./builtins/implementation";
import { raise } from "./errors";
import { display } from "./values/display";
import { normalizeInt, wholeToInt } from "./values/int";
import { MAX_LIST_LENGTH } from "./values/limits";
import { SomaMap } from "./values/map";
import { Float, isList, type Value, Variant } from "./values/value";

/** What a handler gives back. A variant is an object with `_type` and `_variant`, as in its JSON. */
export type PlainValue = null | boolean | number | bigint | string | PlainValue[] | { [key: string]: PlainValue };

type Context = Pick<BuiltinContext, "types" | "variants">;

/** It also stops an object that contains itself. */
const MAX_DEPTH = 100;

/** A whole number is an Int; a `Float` parameter converts it afterwards. */
export function fromPlain(value: unknown, context: Context, depth = 0): Value {
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean") return value;
  if (typeof value === "bigint") return normalizeInt(value);
  if (typeof value === "number") return Number.isInteger(value) ? wholeToInt(value) : new Float(value);
  if (typeof value === "string") return wellFormed(value);
  if (depth >= MAX_DEPTH) raise("type", `an argument may be nested at most ${MAX_DEPTH} levels deep`);
  if (Array.isArray(value)) return Array.from(value, (item) => fromPlain(item, context, depth + 1));
  const entries = entriesOf(value).map(
    ([key, entry]) => [wellFormed(String(key)), fromPlain(entry, context, depth + 1)] as const,
  );
  const map = SomaMap.from(entries);
  return map.has("_type") && map.has("_variant") ? variantFrom(map, context) : map;
}

function entriesOf(value: unknown): [unknown, unknown][] {
  if (value instanceof Map) return [...value];
  const prototype = typeof value === "object" ? Object.getPrototypeOf(value) : undefined;
  if (prototype === null || prototype === Object.prototype) return Object.entries(value as object);
  const what = typeof value === "object" ? prototype.constructor?.name : typeof value;
  return raise("type", `a JavaScript ${what} is not a Soma value; pass numbers, strings, arrays and plain objects`);
}

function wellFormed(text: string): string {
  return text.isWellFormed() ? text : raise("type", "a String cannot hold half of a surrogate pair");
}

function variantFrom(map: SomaMap, { variants, types }: Context): Variant {
  const [type, name] = [display(map.get("_type") ?? null), display(map.get("_variant") ?? null)];
  const variant = variants.get(name);
  if (variant?.type.name !== type) return raise("type", `the program declares no variant ${type}::${name}`);
  for (const key of ["_type", "_variant"]) map.delete(key);
  const items = map.size === 1 ? map.get("_values") : undefined;
  return types.construct(
    variant,
    isList(items) ? items : map.size === 0 && variant.payload.shape === "unit" ? null : map,
  );
}

/** A part that the value holds many times is copied each time, hence the limit. */
export function toPlain(value: Value): PlainValue {
  return copyOut(value, { elements: 0 });
}

function copyOut(value: Value, seen: { elements: number }): PlainValue {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Float) return value.value;
  if (value instanceof Variant) {
    const { definition, payload } = value;
    const fields = isList(payload) ? { _values: copyOut(payload, seen) } : (copyOut(payload, seen) as object | null);
    return { _type: definition.type.name, _variant: definition.name, ...fields };
  }
  if (!isList(value) && !(value instanceof SomaMap)) return display(value);
  seen.elements += isList(value) ? value.length : value.size;
  if (seen.elements > MAX_LIST_LENGTH) raise("range", "a result may hold at most 10,000,000 elements in all");
  if (isList(value)) return value.map((item) => copyOut(item, seen));
  return Object.fromEntries(value.entries().map(([key, entry]) => [key, copyOut(entry, seen)]));
}
