/** Tokens, and the words that are never names. */
import type { MappedText } from "./mapped-text";

interface Placed {
  /** As written. It is empty for a string, so that no string is mistaken for a keyword. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly startsLine: boolean;
}

export type TokenValue =
  | { readonly kind: "word" | "reserved" | "symbol" | "end"; readonly value: undefined }
  | { readonly kind: "int" | "duration"; readonly value: bigint }
  | { readonly kind: "float"; readonly value: number }
  | { readonly kind: "string"; readonly value: MappedText };

export type Token = Placed & TokenValue;

export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  `agent assert await break catch cell continue else false for given if in interior let mutex_group on promise
   require return tool true try use where while`.split(/\s+/),
);

export function isCapitalised(word: string): boolean {
  const first = word.charCodeAt(0);
  return first >= 65 && first <= 90;
}
