/** Reads a command-line word, a path segment or a query value as the type that a parameter declares. */
import { typeText } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { SomaError } from "../errors";
import { misfit } from "./fits";
import { wholeToInt } from "./int";
import { fromJson, type JsonContext } from "./json";
import { SomaMap } from "./map";
import { Misfit } from "./misfit";
import { finiteFloatFromText, intFromText, numberFromText } from "./number-text";
import type { Int, Value } from "./value";

const MAX_DEPTH = 100;

export function argumentFromText(text: string, type: syntax.TypeExpression, context: JsonContext): Value | Misfit {
  try {
    const value = read(text, type, context);
    return value === null ? misfit(typeText(type), text) : context.types.parameter(type)(value);
  } catch (error) {
    if (!(error instanceof SomaError)) throw error;
    return new Misfit(typeText(type), `text that cannot be read (${error.message})`);
  }
}

/** `()` if the text is not of that type. */
function read(text: string, type: syntax.TypeExpression, context: JsonContext): Value {
  if (type.name === "Int") return intFromText(text) ?? wholeNumberFromText(text) ?? null;
  if (type.name === "Float") return finiteFloatFromText(text) ?? null;
  if (type.name === "Bool") return boolFromText(text) ?? null;
  if (type.name === "List" || type.name === "Map" || context.types.recordOf(type)) {
    if (text.trim() === "") return type.name === "List" ? [] : new SomaMap();
    return fromJson(text, context, { refuseReserved: true, maxDepth: MAX_DEPTH });
  }
  return context.types.isUnchecked(type) ? (numberFromText(text) ?? boolFromText(text) ?? text) : text;
}

function boolFromText(text: string): boolean | undefined {
  return text === "true" || text === "false" ? text === "true" : undefined;
}

/** Such as `3.0` or `1e3`. It goes by the digits, since a double would round `9007199254740993.0` to another Int. */
function wholeNumberFromText(text: string): Int | undefined {
  const value = finiteFloatFromText(text)?.value;
  if (value === undefined || !Number.isInteger(value) || Math.abs(value) > 2 ** 53) return undefined;
  const digits = text.replace(/e.*|\D/gi, "").replace(/^0+/, "");
  const whole = value === 0 ? "" : String(Math.abs(value));
  return digits.padEnd(whole.length, "0") === whole.padEnd(digits.length, "0") ? wholeToInt(value) : undefined;
}
