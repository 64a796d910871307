/** Values and calls, written as Soma would read them back. */
import type { Entry } from "../execute/entries";
import type { PlainValue } from "../replay";

/** Writes a Map, given the texts of its keys and values in turn. */
export type MapWriter = (parts: readonly string[]) => string;

export function plainMap(parts: readonly string[]): string {
  return `map(${parts.join(", ")})`;
}

export function callText({ handler, body, name }: Entry, args: readonly PlainValue[], writeMap = plainMap): string {
  if (!handler) return `${body.cell.name}: ${name} { … }`;
  return `${body.cell.name}.${name}(${args.map((each) => literalOf(each, writeMap)).join(", ")})`;
}

export function literalOf(value: PlainValue, writeMap: MapWriter = plainMap): string {
  const write = (part: PlainValue): string => literalOf(part, writeMap);
  if (value === null) return "()";
  if (typeof value === "string") return stringLiteral(value);
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map(write).join(", ")}]`;
  const { _type: type, _variant: name, ...fields } = value;
  if (typeof type !== "string" || typeof name !== "string") return writeMap(Object.entries(value).flat().map(write));
  if (Array.isArray(fields._values)) return `${name}(${fields._values.map(write).join(", ")})`;
  const named = Object.entries(fields).map(([field, entry]) => `${field}: ${write(entry)}`);
  return named.length === 0 ? name : `${name} { ${named.join(", ")} }`;
}

/** Braces are special only in a String that has an opening one. */
function stringLiteral(text: string): string {
  const doubled = text.includes("{") ? text.replace(/[{}]/g, "$&$&") : text;
  const escaped = doubled
    .replace(/["\\]/g, "\\$&")
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return `"${escaped}"`;
}
