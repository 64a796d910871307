/** How the steps of instances are shown. */
import type { Machine } from "@soma/lang";
import { printable } from "@soma/lang/internal";
import type { RecordedTransition } from "@soma/runtime/data";
import { type Html, html, tag } from "./html";

export function timeOf({ at }: RecordedTransition): Html {
  const time = new Date(at).toISOString();
  return html`<time datetime="${time}" title="${time}">${time.slice(0, 19).replace("T", " ")}</time>`;
}

export function stepOf({ from, to, cause }: RecordedTransition): Html {
  return html`<code>${from} → ${to}</code> ${cause !== "transition" && tag(cause, "doubtful")}`;
}

export function instanceLink({ cell }: Machine, id: string): Html {
  const query = new URLSearchParams({ cell: cell.name, id });
  return html`<a class="id" href="?${query.toString()}">${id === "" ? '""' : printable(id)}</a>`;
}
