/** The few pieces of Markdown that the reference pages need, safe for any text. */

export function page(title: string, source: string, parts: readonly string[]): string {
  const notice = `<!-- Written by \`pnpm docs:generate\` from ${source}. Edit it there. -->`;
  return `${[notice, `# ${title}`, ...parts].join("\n\n")}\n`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

export function codeBlock(language: string, text: string): string {
  let fence = "```";
  while (text.includes(fence)) fence += "`";
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Outside code spans, `Map<String, Int>` would be taken for an HTML tag and vanish. */
export function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => (found.length === 1 ? `\\${found}` : found));
}

export function contents(headings: readonly string[]): string {
  return headings.map((heading) => `[${heading}](#${anchorOf(heading)})`).join(" · ");
}

/** As GitHub makes it. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
}
