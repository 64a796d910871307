/** How far each horde has come. */
import { display, type HordeSummary } from "@soma/runtime/hosting";
import { type Content, table, tag } from "./html";
import type { Section } from "./section";

const COUNTS = ["total", "queued", "running", "done", "failed", "cancelled", "tokens", "budget_tokens"];
const HEADINGS = ["Total", "Queued", "Running", "Done", "Failed", "Cancelled", "Tokens", "Ceiling"];

/** Beyond these, the page would be too long to read. `/__soma/hordes` lists them all. */
const MAX_ROWS = 200;

export function hordesSection(list: () => Promise<HordeSummary[]>): Section {
  return {
    id: "hordes",
    title: "Hordes",
    async render() {
      const rows = (await list()).slice(0, MAX_ROWS).map(rowOf);
      return rows.length > 0 && table(["Horde", "Target", "State", ...HEADINGS], rows);
    },
  };
}

function rowOf({ id, target, status }: HordeSummary): Content[] {
  const state = display(status.get("state") ?? null);
  const tone = state === "done" ? "good" : state === "running" ? "plain" : "doubtful";
  return [id, target, tag(state, tone), ...COUNTS.map((name) => status.get(name) as number | undefined)];
}
