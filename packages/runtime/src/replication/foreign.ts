/** Values that another process encoded. It may run another program, so nothing about them is taken on trust. */
import { isHostOverflow } from "../errors";
import { type Decoder, encode } from "../state/codec";
import { SomaMap } from "../values/map";
import { isList, type Value, Variant } from "../values/value";

/** Gives nothing unless `encode` could have written the text. */
export function decodeForeign(text: string, decoder: Decoder): Value | undefined {
  try {
    const value = decoder.decode(text);
    return isWellFormed(value) && encode(value) === text ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError || isHostOverflow(error)) return undefined;
    throw error;
  }
}

/** Half of a surrogate pair is not text, and SQLite would give another key back. */
export function isText(value: unknown): value is string {
  return typeof value === "string" && value.isWellFormed();
}

function isWellFormed(value: Value | undefined): boolean {
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (typeof value === "bigint") return !Number.isSafeInteger(Number(value));
  if (typeof value === "string") return isText(value);
  if (value instanceof SomaMap) return value.entries().every(([key, entry]) => isText(key) && isWellFormed(entry));
  if (value instanceof Variant) return isWellFormed(value.payload);
  return isList(value) ? value.every(isWellFormed) : value !== undefined;
}
