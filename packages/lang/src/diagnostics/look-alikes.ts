/** Characters that a web page, a word processor or an input method puts in the place of ASCII ones. */

const PLAIN_FORMS: readonly (readonly [characters: string, plain: string])[] = [
  ["\u201C\u201D\u201E\xAB\xBB", '"'],
  ["\u2018\u2019", "'"],
  ["\u2010\u2011\u2012\u2013\u2014\u2212", "-"],
  ["\u2192", "->"],
  ["\u21D2", "=>"],
  ["\u2260", "!="],
  ["\u2264", "<="],
  ["\u2265", ">="],
  ["\xD7", "*"],
  ["\xF7", "/"],
];

/** What was meant by one character outside ASCII, if that is plain. */
export function plainFormOf(character: string): string | undefined {
  const listed = PLAIN_FORMS.find(([characters]) => characters.includes(character))?.[1];
  const plain = listed ?? character.normalize("NFKC");
  return character > "~" && /^[ -~]+$/.test(plain) && !/\w/.test(plain) ? plain : undefined;
}

/** As `U+00A0`. */
export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}
