/** A whole body as the value of one parameter. */
import type * as syntax from "@soma/lang/syntax";
import { argumentFromText, isList, type JsonContext, Misfit, SomaMap, type Value } from "@soma/runtime/hosting";
import { Refused } from "../answers/failures";
import { formOf, jsonOf, type RequestBody, textOf } from "./body";

export function isStructured(type: syntax.TypeExpression, { types }: JsonContext): boolean {
  return type.name === "Map" || type.name === "List" || types.recordOf(type) !== undefined;
}

/** Text for all but a Map, a List or a record. The engine checks the value against the type when it is called. */
export function wholeBodyAs(type: syntax.TypeExpression, body: RequestBody, context: JsonContext): Value {
  if (!isStructured(type, context)) return textOf(body);
  const wantsList = type.name === "List";
  if (body.looks === "empty") return wantsList ? [] : new SomaMap();
  if (body.looks === "form" && !wantsList) return formAs(type, formOf(body), context);
  const value = body.looks === "json" ? jsonOf(body, context) : null;
  if (wantsList ? isList(value) : value instanceof SomaMap) return value;
  throw new Refused(400, "json", `the body must be ${wantsList ? "a JSON array" : "a JSON object or a form"}`);
}

/** A form holds only text, so each field is read as the type declared for it. One that is not of it stays text. */
function formAs(type: syntax.TypeExpression, fields: ReadonlyMap<string, string>, context: JsonContext): SomaMap {
  const payload = context.types.recordOf(type)?.payload;
  const declared = new Map(payload?.shape === "named" ? payload.fields.map((each) => [each.name.text, each.type]) : []);
  return SomaMap.from(
    [...fields].map(([key, text]) => {
      const fieldType = declared.get(key) ?? type.arguments.at(-1);
      const value = fieldType && fieldType.name !== "Any" ? argumentFromText(text, fieldType, context) : text;
      return [key, value instanceof Misfit ? text : value];
    }),
  );
}
