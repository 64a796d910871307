/** Values in a slot's file: plain JSON, with a wrapper around whatever plain JSON would lose. */
import { SomaMap } from "../values/map";
import { Float, isList, type Value, Variant } from "../values/value";
import {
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

export function wrap(value: Value): Value {
  if (typeof value === "bigint") return record({ __bigint__: value.toString() });
  if (isList(value)) return value.map(wrap);
  if (value instanceof Float) {
    const name = floatName(value);
    return name === undefined ? value : record({ __float__: name });
  }
  if (value instanceof SomaMap) {
    const members = mapValues(value, wrap);
    return value.keys().some((key) => key.startsWith("__")) ? record({ __map__: members }) : members;
  }
  if (!(value instanceof Variant)) return value;
  const { kind, fields } = writePayload(value, wrap);
  const { type, name } = value.definition;
  return record({ __variant__: type.name, __name__: name, __kind__: kind, __fields__: fields });
}

export function unwrap(json: Value): Value {
  if (isList(json)) return json.map(unwrap);
  if (!(json instanceof SomaMap)) return json;
  const wraps = (key: string, members = 1): boolean =>
    json.has(key) && (json.size === members || unexpected(`a ${key} wrapper of ${members} member(s)`, json));
  if (wraps("__bigint__")) return intOfDigits(json.get("__bigint__"));
  if (wraps("__float__")) return namedFloat(json.get("__float__"));
  if (wraps("__map__")) return mapValues(asObject(json.get("__map__")), unwrap);
  if (!wraps("__variant__", 4)) return mapValues(json, unwrap);
  const payload = readPayload(json.get("__kind__"), json.get("__fields__"), unwrap);
  return variant(asText(json.get("__variant__")), asText(json.get("__name__")), payload);
}
