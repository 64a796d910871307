/**
 * Text that remembers where each character stood in the file. Holes are found after escapes and
 * indentation have been removed, and their diagnostics must still point at the right characters.
 */

import { lastAtOrBefore } from "../../source/search";

export interface MappedText {
  readonly text: string;
  /** The file offset of the character at `index`; `text.length` gives the end. */
  offsetOf(index: number): number;
}

export function wholeFile(text: string): MappedText {
  return { text, offsetOf: (index) => index };
}

export function slice(source: MappedText, start: number, end: number): MappedText {
  return { text: source.text.slice(start, end), offsetOf: (index) => source.offsetOf(start + index) };
}

/** Replaces each match of a global pattern. */
export function rewrite(
  source: MappedText,
  pattern: RegExp,
  replace: (match: string, at: number) => string,
): MappedText {
  // From `resumesAt[i]` in the new text onwards, the old text is `shifts[i]` characters ahead.
  const resumesAt: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = source.text.replace(pattern, (match: string, at: number) => {
    const replacement = replace(match, at);
    shift += match.length - replacement.length;
    resumesAt.push(at + match.length - shift);
    shifts.push(shift);
    return replacement;
  });
  if (shifts.length === 0) return source;
  return { text, offsetOf: (index) => source.offsetOf(index + (shifts[lastAtOrBefore(resumesAt, index)] ?? 0)) };
}
