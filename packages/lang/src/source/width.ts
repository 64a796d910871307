/** The width of text on screen, by which carets and diagrams line up. */
import { eastAsianWidth } from "get-east-asian-width";

/** How wide a terminal shows text: accents take no column of their own, and CJK and emoji take two. */
export function columnsOf(text: string): number {
  const spacing = [...text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, "")];
  return spacing.reduce((columns, character) => columns + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}
