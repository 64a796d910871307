/** Values on the wire: each is tagged with its type. */
import { SomaMap } from "../values/map";
import { Float, type Int, isInt, isList, type Value, Variant } from "../values/value";
import {
  asArray,
  asBoolean,
  asObject,
  asText,
  floatName,
  intOfDigits,
  mapValues,
  namedFloat,
  readPayload,
  record,
  unexpected,
  variant,
  writePayload,
} from "./shapes";

export function tag(value: Value): Value {
  if (isInt(value)) return is64Bit(value) ? tagged("int", value) : tagged("bigint", value.toString());
  if (typeof value === "string") return tagged("string", value);
  if (typeof value === "boolean") return tagged("bool", value);
  if (value instanceof Float) return tagged("float", floatName(value) ?? value);
  if (isList(value)) return tagged("list", value.map(tag));
  if (value instanceof SomaMap) return tagged("map", mapValues(value, tag));
  if (!(value instanceof Variant)) return record({ type: "null" });
  const { type, name } = value.definition;
  return record({ type: "variant", type_name: type.name, variant: name, ...writePayload(value, tag) });
}

/** A bare JSON scalar stands for itself. */
export function untag(json: Value): Value {
  if (isList(json)) unexpected("a tagged value", json);
  if (!(json instanceof SomaMap)) return json;
  const [type, value] = [json.get("type"), json.get("value")];
  switch (type) {
    case "null":
      return value === undefined || value === null ? null : unexpected("no value for the type null", value);
    case "int":
      return isInt(value) && is64Bit(value) ? value : unexpected("a 64-bit integer", value);
    case "bigint":
      return intOfDigits(value);
    case "float":
      return floatOf(value);
    case "string":
      return asText(value);
    case "bool":
      return asBoolean(value);
    case "list":
      return asArray(value).map(untag);
    case "map":
      return mapValues(asObject(value), untag);
    case "variant": {
      const payload = readPayload(json.get("kind"), json.get("fields"), untag);
      return variant(asText(json.get("type_name")), asText(json.get("variant")), payload);
    }
    default:
      return unexpected('a known "type"', type);
  }
}

function tagged(type: string, value: Value): SomaMap {
  return record({ type, value });
}

function is64Bit(n: Int): boolean {
  return typeof n === "number" || BigInt.asIntN(64, n) === n;
}

/** Many JSON writers drop the `.0` of a whole number. */
function floatOf(json: Value | undefined): Float {
  if (isInt(json) && Number.isFinite(Number(json))) return new Float(Number(json));
  return json instanceof Float ? json : namedFloat(json);
}
