/** Whitespace as Unicode defines it. JavaScript's own differs: it has U+FEFF and lacks U+0085. */
import { checkListLength, MAX_LIST_LENGTH } from "../values/limits";

const SPACE = /\p{White_Space}/u;
const SPACES = /\p{White_Space}+/u;

function isSpace(codePoint: number): boolean {
  if (codePoint < 0x80) return codePoint === 0x20 || (codePoint >= 0x09 && codePoint <= 0x0d);
  return SPACE.test(String.fromCodePoint(codePoint));
}

/** Loops, since a pattern anchored at the end takes quadratic time on long inner gaps. */
export function trimmed(text: string, isRemoved: (codePoint: number) => boolean = isSpace): string {
  let start = 0;
  let end = text.length;
  while (start < end) {
    const first = text.codePointAt(start) as number;
    if (!isRemoved(first)) break;
    start += first > 0xffff ? 2 : 1;
  }
  while (start < end) {
    const width = (text.codePointAt(end - 2) ?? 0) > 0xffff ? 2 : 1;
    if (!isRemoved(text.codePointAt(end - width) as number)) break;
    end -= width;
  }
  return text.slice(start, end);
}

export function wordsOf(text: string): string[] {
  const inner = trimmed(text);
  const words = inner === "" ? [] : inner.split(SPACES, MAX_LIST_LENGTH + 1);
  checkListLength(words.length);
  return words;
}
