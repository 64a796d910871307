/** Markup in which whatever is interpolated is text, unless it is markup already. */
import escapeHtml from "escape-html";

export class Html {
  /** Only for markup that holds no unescaped text of anyone's. */
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | undefined | false | readonly Content[];

export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(String.raw({ raw: parts }, ...contents.map(markupOf)));
}

function markupOf(content: Content): string {
  if (content === undefined || content === false) return "";
  if (content instanceof Html) return content.markup;
  if (typeof content === "number") return content.toLocaleString("en-US");
  return typeof content === "string" ? escapeHtml(content) : content.map(markupOf).join("");
}

export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Html {
  return html`<table>
    <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}

/** A message in which code stands between backticks. */
export function prose(text: string): Content {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 === 0 ? part : html`<code>${part}</code>`));
}

export function aside(text: string): Html {
  return html`<p class="aside">${prose(text)}</p>`;
}

export function tag(text: string, tone: "good" | "bad" | "doubtful" | "plain"): Html {
  return html`<span class="tag ${tone}">${text}</span>`;
}
