/** The shape of a TextMate rule, and shorthands for writing one. Its patterns are Oniguruma's, so they are strings. */

export interface Rule {
  readonly include?: string;
  readonly name?: string;
  readonly match?: string;
  readonly begin?: string;
  readonly end?: string;
  readonly captures?: Readonly<Record<number, Rule>>;
  readonly patterns?: readonly Rule[];
}

export const re = String.raw;

export const NAME = re`[A-Za-z_]\w*`;

export function scope(name: string): Rule {
  return { name: `${name}.soma` };
}

/** Gives each group of `match` the scope in its place. */
export function groups(match: string, ...names: readonly string[]): Rule {
  return { match, captures: Object.fromEntries(names.map((name, index) => [index + 1, scope(name)])) };
}

/** One group that matches any of the words, which blanks separate, as a whole word. */
export function anyOf(words: string): string {
  return re`\b(${words.trim().split(/\s+/).join("|")})\b`;
}
