/** What the two encodings of a value share: the limit on nesting, the names of floats, and a variant's fields. */
import { raise } from "../errors";
import { describe, preview } from "../values/display";
import { SomaMap } from "../values/map";
import { numberFromText } from "../values/number-text";
import { Float, isList, type List, type Value, Variant } from "../values/value";

const MAX_NESTING = 100;

type Convert = (value: Value) => Value;

const NAMED_FLOATS: ReadonlyMap<Value | undefined, number> = new Map([
  ["NaN", Number.NaN],
  ["inf", Number.POSITIVE_INFINITY],
  ["-inf", Number.NEGATIVE_INFINITY],
]);

/** A provider knows no program, so its variants are known by their names alone. */
export function variant(type: string, name: string, payload: null | List | SomaMap = null): Variant {
  const sum = { name: type, variants: [] };
  return new Variant({ name, type: sum, payload: { shape: "unit" }, syntax: undefined }, payload);
}

/** Refuses what could not be read back as it is. Callers in JavaScript can pass anything. */
export function checkStorable(value: Value, depth = 0): void {
  if (value === null || value instanceof Float || typeof value === "boolean" || typeof value === "bigint") return;
  if (typeof value === "string") {
    checkText(value);
  } else if (typeof value === "number") {
    if (!Number.isSafeInteger(value)) raise("type", `${value} is not an Int: pass new Float(${value}), or a bigint`);
  } else {
    if (depth >= MAX_NESTING) raise("type", `a stored value may be nested at most ${MAX_NESTING} levels deep`);
    for (const part of partsOf(value)) checkStorable(part, depth + 1);
  }
}

export function checkText(text: string): void {
  if (typeof text !== "string") raise("type", `a key must be a string, not a ${typeof text}`);
  if (!text.isWellFormed()) raise("type", "a String cannot hold half of a surrogate pair");
}

function partsOf(value: Value): List {
  if (isList(value)) return value;
  if (value instanceof SomaMap) return value.entries().flat();
  if (!(value instanceof Variant)) raise("type", "only Soma's data can be stored: make a Map with SomaMap.from");
  return [value.definition.type.name, value.definition.name, ...partsOf(value.payload ?? [])];
}

export function record(members: Readonly<Record<string, Value>>): SomaMap {
  return SomaMap.from(Object.entries(members));
}

export function mapValues(map: SomaMap, convert: Convert): SomaMap {
  return SomaMap.from(map.entries().map(([key, value]) => [key, convert(value)]));
}

export function unexpected(wanted: string, found: Value | undefined): never {
  return raise("storage", `expected ${wanted}, found ${found === undefined ? "nothing" : describe(found)}`);
}

export function asText(json: Value | undefined): string {
  return typeof json === "string" ? json : unexpected("a string", json);
}

export function asArray(json: Value | undefined): List {
  return isList(json) ? json : unexpected("an array", json);
}

export function asObject(json: Value | undefined): SomaMap {
  return json instanceof SomaMap ? json : unexpected("an object", json);
}

export function asBoolean(json: Value | undefined): boolean {
  return typeof json === "boolean" ? json : unexpected("true or false", json);
}

/** Undefined for a Float that JSON has a number for. */
export function floatName({ value }: Float): string | undefined {
  if (Number.isFinite(value)) return undefined;
  return Number.isNaN(value) ? "NaN" : value > 0 ? "inf" : "-inf";
}

export function namedFloat(json: Value | undefined): Float {
  return new Float(NAMED_FLOATS.get(json) ?? unexpected('"NaN", "inf" or "-inf"', json));
}

export function intOfDigits(json: Value | undefined): Value {
  const digits = typeof json === "string" && /^-?\d+$/.test(json) ? json : unexpected("a string of digits", json);
  return numberFromText(digits) ?? unexpected("a smaller Int", json);
}

export function writePayload({ payload }: Variant, write: Convert): { kind: string; fields: Value } {
  if (payload === null) return { kind: "unit", fields: null };
  if (isList(payload)) return { kind: "tuple", fields: payload.map(write) };
  return { kind: "struct", fields: payload.entries().map(([name, value]) => [name, write(value)]) };
}

export function readPayload(kind: Value | undefined, fields: Value | undefined, read: Convert): Variant["payload"] {
  if (kind === "unit") return fields === null ? null : unexpected("null for the fields of a unit variant", fields);
  if (kind === "tuple") return asArray(fields).map(read);
  if (kind !== "struct") unexpected('the kind "unit", "tuple" or "struct"', kind);
  const payload = new SomaMap();
  for (const pair of asArray(fields)) {
    const [name, value, ...rest] = asArray(pair);
    if (typeof name !== "string" || value === undefined || rest.length > 0) unexpected("[name, value]", pair);
    if (payload.has(name)) raise("storage", `a variant has the field ${preview(name)} twice`);
    payload.set(name, read(value));
  }
  return payload;
}
