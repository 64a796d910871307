/** Reading `value.field` and `value[index]`. */
import { raise } from "../errors";
import { describe, display, preview } from "./display";
import { SomaMap } from "./map";
import { isMatrix, shapeOf, transpose } from "./matrix";
import type { CodePoints } from "./text";
import { isInt, isList, type List, type Value, Variant } from "./value";

export function keyText(key: Value): string {
  return typeof key === "string" ? key : display(key);
}

export function readField(value: Value, name: string, codePoints: CodePoints): Value {
  if (value instanceof SomaMap) {
    const entry = value.get(name);
    return entry === undefined ? mapPseudoField(value, name) : entry;
  }
  if (value instanceof Variant) return variantField(value, name);
  if (isList(value)) return listField(value, name);
  if (typeof value === "string" && namesLength(name)) return codePoints.length(value);
  return refuseField(value, name);
}

export function namesLength(name: string): boolean {
  return name === "len" || name === "length" || name === "size";
}

function mapPseudoField(map: SomaMap, name: string): Value {
  if (map.has("_type") || map.has("_variant")) return null;
  if (namesLength(name)) return map.size;
  if (name === "keys") return map.keys();
  return name === "values" ? map.values() : null;
}

function variantField({ definition, payload }: Variant, name: string): Value {
  const field = payload instanceof SomaMap ? payload.get(name) : undefined;
  if (field !== undefined) return field;
  const advice =
    payload instanceof SomaMap ? `its fields are [${payload.keys().join(", ")}]` : "take it apart with match";
  return raise("type", `variant ${definition.name} has no field '${preview(name)}'; ${advice}`);
}

function listField(list: List, name: string): Value {
  if (namesLength(name)) return list.length;
  if (name === "first") return list[0] ?? null;
  if (name === "last") return list.at(-1) ?? null;
  if (name === "shape") return shapeOf(list);
  return (name === "T" || name === "transpose") && isMatrix(list) ? transpose(list) : refuseField(list, name);
}

function refuseField(value: Value, name: string): never {
  return raise("type", `cannot read field '${name}' of ${describe(value)}`);
}

export function readIndex(value: Value, index: Value, codePoints: CodePoints): Value {
  if (isList(value)) return value[listPosition(index, value.length)] as Value;
  if (value instanceof SomaMap) return value.get(keyText(index)) ?? null;
  if (typeof value === "string") {
    const character = typeof index === "number" && index >= 0 ? codePoints.at(value, index) : undefined;
    return character ?? (codePoints.at(value, position("string", index, codePoints.length(value))) as string);
  }
  if (value instanceof Variant && typeof index === "string") return variantField(value, index);
  return raise("type", `cannot index ${describe(value)} with ${describe(index)}`);
}

/** A negative index counts from the end. */
export function listPosition(index: Value, length: number): number {
  return position("list", index, length);
}

function position(subject: "list" | "string", index: Value, length: number): number {
  if (typeof index === "number" && index < length && index >= -length) return index < 0 ? index + length : index;
  if (!isInt(index)) raise("type", `a ${subject} index must be an Int, got ${describe(index)}`);
  return outOfBounds(subject, index, length);
}

export function outOfBounds(subject: string, index: Value, length: number): never {
  return raise("index", `${subject} index ${preview(index)} out of bounds (length ${length})`);
}
