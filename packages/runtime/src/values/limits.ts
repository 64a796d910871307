/** How large a String, List or Map may be built. Past these, `range` is raised. */
import { raise } from "../errors";

export const MAX_LIST_LENGTH = 10_000_000;

/** In code points. */
export const MAX_TEXT_LENGTH = 100_000_000;

export function checkListLength(length: number): void {
  if (length > MAX_LIST_LENGTH) raise("range", "a List or matrix may hold at most 10,000,000 elements");
}

export function checkMapSize(size: number): void {
  if (size > MAX_LIST_LENGTH) raise("range", "a Map may hold at most 10,000,000 entries");
}

export function checkTextLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) raise("range", "a String may hold at most 100,000,000 characters");
}
