/** Spelling suggestions. */
import { distance } from "fastest-levenshtein";

/** Longer words are not typed by hand, and comparing them would be slow. */
const MAX_WORD_LENGTH = 64;

/** The candidate that `word` most likely misspells, if any is close. Ties go to the earliest. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > MAX_WORD_LENGTH) return undefined;
  // Two swapped letters count as two edits, which words of four letters or more must be allowed.
  let allowed = word.length < 4 ? Math.min(1, word.length - 1) : Math.max(2, Math.floor(word.length / 3));
  let best: string | undefined;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) > allowed) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits > allowed) continue;
    best = candidate;
    allowed = edits - 1;
  }
  return best;
}
