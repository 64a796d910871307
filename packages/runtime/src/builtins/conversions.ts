/** Builtins that inspect a value's type, convert it, or raise an error. */

import { raiseOwn } from "../errors";
import { display } from "../values/display";
import { raiseAgain } from "../values/failures";
import { toDouble, wholeToInt } from "../values/int";
import { fromJson, toJson } from "../values/json";
import { SomaMap } from "../values/map";
import { doubleFromText, finiteFloatFromText, intFromText } from "../values/number-text";
import { Float, type Int, isInt, isList, isNumber, typeOf, type Value, Variant } from "../values/value";
import { asCountBetween, asString, refuse } from "./arguments";
import type { BuiltinContext, Implementations } from "./implementation";
import { trimmed } from "./whitespace";

export function conversionBuiltins(context: BuiltinContext): Implementations {
  const { codePoints } = context;
  return {
    type_of: typeOf,
    is_type: isType,
    len(value: Value): Int {
      if (isList(value)) return value.length;
      if (typeof value === "string") return codePoints.length(value);
      return value instanceof SomaMap ? value.size : refuse("len", "a String, List or Map", value);
    },
    to_string: display,
    to_int: toInt,
    to_float: toFloat,
    parse_int: parseInteger,
    parse_float: (value: Value) => (typeof value === "string" ? (finiteFloatFromText(value) ?? null) : toFloat(value)),
    to_json: (value: Value) => toJson(value),
    from_json(value: Value): Value {
      if (typeof value === "string") return fromJson(value, context);
      return value === null || isList(value) || value instanceof SomaMap ? value : display(value);
    },
    fail,
  };
}

function isType(value: Value, name: Value): boolean {
  asString("is_type", name);
  if (value instanceof SomaMap) return value.get("_type") === name;
  return value instanceof Variant && (value.definition.name === name || value.definition.type.name === name);
}

function toInt(value: Value): Int | null {
  if (isInt(value)) return value;
  if (value instanceof Float) return wholeToInt(Math.trunc(value.value));
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "string") return null;
  const text = trimmed(value);
  return intFromText(text) ?? toInt(toFloat(text));
}

function toFloat(value: Value): Float | null {
  if (isNumber(value)) return new Float(toDouble(value));
  const double = typeof value === "string" ? doubleFromText(value) : undefined;
  return double === undefined ? null : new Float(double);
}

function parseInteger(value: Value, base: Value = 10): Int | null {
  const radix = asCountBetween("parse_int", base, 2, 36);
  if (typeof value === "string") return intFromText(value, radix) ?? null;
  return isInt(value) ? value : null;
}

function fail(cause: Value, detail?: Value): never {
  if (cause instanceof SomaMap && cause.has("error")) raiseAgain(cause, cause.get("error") ?? null);
  const kind = display(cause);
  return raiseOwn(kind, failureMessage(kind, detail));
}

export function failureMessage(kind: string, detail: Value | undefined): string {
  return detail === undefined ? kind : `${kind}: ${display(detail)}`;
}
