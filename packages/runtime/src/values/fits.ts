/** The checks that need no declaration of the program: scalars, the contents of Lists and Maps, and what a slot can store. */
import { describe, preview } from "./display";
import { bitLength, toDouble } from "./int";
import { MAX_LIST_LENGTH, MAX_TEXT_LENGTH } from "./limits";
import { SomaMap } from "./map";
import { type Fit, Misfit } from "./misfit";
import { countCodePoints } from "./text";
import { Float, isInt, isList, isNumber, Lambda, type List, type Value, Variant } from "./value";

export const fitsAnything: Fit = (value) => value;

export function misfit(wanted: string, value: Value): Misfit {
  return new Misfit(wanted, describe(value));
}

export const SCALARS: ReadonlyMap<string, Fit> = new Map<string, Fit>([
  ["Int", (value) => (isInt(value) ? value : misfit("Int", value))],
  ["Float", (value) => (value instanceof Float ? value : intAsFloat(value))],
  ["String", (value) => (typeof value === "string" ? value : misfit("String", value))],
  ["Bool", (value) => (typeof value === "boolean" ? value : misfit("Bool", value))],
]);

/** A result is never converted, so either kind of number may stand for the other if it has the same value. */
export const RESULT_SCALARS: ReadonlyMap<string, Fit> = new Map<string, Fit>([
  ...SCALARS,
  ["Int", (value) => (isInt(value) || isWholeFloat(value) ? value : misfit("Int", value))],
  ["Float", (value) => (isNumber(value) ? value : misfit("Float", value))],
]);

function intAsFloat(value: Value): Float | Misfit {
  return isInt(value) ? new Float(toDouble(value)) : misfit("Float", value);
}

function isWholeFloat(value: Value): boolean {
  return value instanceof Float && Number.isInteger(value.value);
}

export function orUnit(fit: Fit): Fit {
  return fit === fitsAnything ? fit : (value) => (value === null ? null : fit(value));
}

export function listFit(wanted: string, element: Fit): Fit {
  if (element === fitsAnything) return (value) => (isList(value) ? value : misfit(wanted, value));
  return (value) => (isList(value) ? fitElements(value, element) : misfit(wanted, value));
}

export function fitElements(list: List, fit: (item: Value, position: number) => Value | Misfit): List | Misfit {
  let converted: Value[] | undefined;
  for (let i = 0; i < list.length; i++) {
    const item = list[i] as Value;
    const fitted = fit(item, i);
    if (fitted === item) continue;
    if (fitted instanceof Misfit) return fitted.within(`[${i}]`);
    converted ??= list.slice();
    converted[i] = fitted;
  }
  return converted ?? list;
}

/** Programs have no name for a Function's type, and pass one as a plain `Map`. */
export function mapFit(wanted: string, element: Fit | undefined): Fit {
  const unchecked = element === undefined || element === fitsAnything;
  return (value) => {
    if (value instanceof SomaMap) return unchecked ? value : fitEntries(value, element, keyStep);
    const accepted = value instanceof Variant || (element === undefined && value instanceof Lambda);
    return accepted ? value : misfit(wanted, value);
  };
}

function keyStep(key: string): string {
  return `[${JSON.stringify(preview(key))}]`;
}

export function fitEntries(
  map: SomaMap,
  fit: (value: Value, key: string) => Value | Misfit,
  step: (key: string) => string,
): SomaMap | Misfit {
  let converted: SomaMap | undefined;
  for (const [key, position] of map.layout) {
    const value = map.cells[position] as Value;
    const fitted = fit(value, key);
    if (fitted === value) continue;
    if (fitted instanceof Misfit) return fitted.within(step(key));
    converted ??= map.copy();
    converted.set(key, fitted);
  }
  return converted ?? map;
}

const MAX_STORED_DEPTH = 100;

/** What keeps a value out of storage, if anything does. A shared part counts each time, as it is stored each time. */
export function unstorable(value: Value, depth = 1, seen = { elements: 0, characters: 0 }): Misfit | undefined {
  if (typeof value === "string") seen.characters += countCodePoints(value);
  if (typeof value === "bigint") seen.characters += bitLength(value) * Math.log10(2);
  if (seen.characters > MAX_TEXT_LENGTH) return new Misfit("at most 100,000,000 characters in all", "a larger value");
  if (typeof value !== "object" || value === null || value instanceof Float) return undefined;
  const contents = value instanceof Variant ? (value.payload ?? []) : value;
  const items = contents instanceof SomaMap ? contents.cells : contents;
  if (!isList(items)) return misfit("a value that can be stored", value);
  if (depth > MAX_STORED_DEPTH) return new Misfit(`at most ${MAX_STORED_DEPTH} levels of nesting`, "a deeper value");
  seen.elements += contents instanceof SomaMap ? contents.size : items.length;
  if (seen.elements > MAX_LIST_LENGTH) return new Misfit("at most 10,000,000 elements in all", "a larger value");
  if (contents instanceof SomaMap) for (const key of contents.layout.keys()) seen.characters += countCodePoints(key);
  for (const item of items) {
    const obstacle = unstorable(item, depth + 1, seen);
    if (obstacle) return obstacle;
  }
  return undefined;
}
