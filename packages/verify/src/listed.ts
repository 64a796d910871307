/** Names as part of a sentence. */

const MAX_LISTED_NAMES = 10;

/** Such as "`a`, `b` or `c`". */
export function listed(names: readonly string[], conjunction: "and" | "or"): string {
  const words = names.slice(0, MAX_LISTED_NAMES).map((name) => `\`${name}\``);
  if (names.length > MAX_LISTED_NAMES) words.push(`${names.length - MAX_LISTED_NAMES} more`);
  const last = words.pop() ?? "";
  return words.length === 0 ? last : `${words.join(", ")} ${conjunction} ${last}`;
}
