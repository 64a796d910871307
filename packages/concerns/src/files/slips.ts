/** What an editor does not show, or a paste brings along. A parser's own reason for these points elsewhere. */

const SLIPS = [
  [/^ *```/m, "this is a Markdown fence. Remove it"],
  [/^[ -]*[\w"]*(:| ?=)?[\u00a0\u200b]/m, "this line has a no-break or zero-width space. Retype it with plain spaces"],
  [/\r(?!\n)/, "lines end in CR alone. Save the file with LF or CRLF"],
] as const;

/** For a text that did not parse. */
export function findSlip(source: string): { cause: string; line: number } | undefined {
  for (const [slip, cause] of SLIPS) {
    const at = source.search(slip);
    if (at >= 0) return { cause, line: source.slice(0, at).split("\n").length };
  }
  return undefined;
}
