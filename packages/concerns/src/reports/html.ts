/** The ledger as one self-contained page: no script, and nothing to fetch. */
import type { LedgerSummary, Trend, TrendPoint } from "../census/trends";
import { count } from "../text";
import { TREND_HEADINGS, trendCells } from "./ledger";

/** The parts of a bar, from the bottom. Together they are the fires. */
const VERDICTS = [
  { field: "rubric_fail", label: "rubric failed" },
  { field: "rubric_pass", label: "rubric passed" },
  { field: "not_evaluated", label: "no verdict" },
] as const;

const PLOT = { left: 40, top: 12, width: 750, height: 140 };

const STYLE = `
:root { color-scheme: light dark; --rule: #8885; --faint: light-dark(#59636e, #9aa4af); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }
section { border-top: 1px solid var(--rule); margin-top: 1.5rem; }
h2 { font-size: 1.1rem; margin-bottom: 0; }
p { color: var(--faint); margin: .25rem 0; overflow-wrap: anywhere; }
p.broken { color: #d55e00; font-weight: bold; }
.chart { width: 100%; }
.chart text { fill: var(--faint); font-size: 12px; }
.legend span { margin-right: 1rem; white-space: nowrap; }
.axis { stroke: var(--rule); }
.rubric_fail { fill: #d55e00; } .rubric_pass { fill: #0072b2; } .not_evaluated { fill: #a8b0b9; }
.overrides { fill: CanvasText; } polyline { fill: none; stroke: CanvasText; }
details { overflow-x: auto; } summary { cursor: pointer; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .5rem; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--rule); }`;

export function formatLedgerHtml(summary: LedgerSummary): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Concern ledger</title>
<style>${STYLE}</style>
<h1>Concern ledger</h1>
${statusLine(summary)}
${summary.trends.length > 0 ? legend() : ""}
${summary.trends.map(section).join("\n")}
</html>
`;
}

function statusLine({ status, checkpoint, failure }: LedgerSummary): string {
  if (failure)
    return `<p class="broken">The ledger is broken at ${html(failure.message)}. Later rows are not shown.</p>`;
  if (status === "absent") return "<p>There is no ledger yet. <code>soma concerns census</code> starts one.</p>";
  return `<p>The chain is intact up to the checkpoint <code>${html(checkpoint ?? "")}</code>.</p>`;
}

function legend(): string {
  const key = (shape: string, label: string): string =>
    `<span><svg width="10" height="10" aria-hidden="true">${shape}</svg> ${label}</span>`;
  const bars = VERDICTS.map(({ field, label }) => key(`<rect class="${field}" width="10" height="10"/>`, label));
  const dot = key('<circle class="overrides" cx="5" cy="5" r="3"/>', "overrides (red, and landed anyway)");
  return `<p class="legend"><span>Each bar is one census's fires:</span> ${[...bars, dot].join(" ")}</p>`;
}

function section({ id, censuses }: Trend): string {
  const latest = censuses.at(-1);
  if (!latest) return "";
  const { severity, state, fired, overrides, rev_range } = latest;
  const lately = `fired on ${fired} of ${count(rev_range.commits, "commit")}, with ${count(overrides, "override")}`;
  const row = (tag: string, cells: (string | number)[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${html(cell)}</${tag}>`).join("")}</tr>`;
  const rows = [row("th", TREND_HEADINGS), ...censuses.map((point) => row("td", trendCells(point)))];
  return `<section>
<h2>${html(id)}</h2>
<p>${html(severity)}, ${html(state)}. In the latest census it ${lately}.</p>
${chart(id, censuses)}
<details><summary>The figures</summary><table>${rows.join("\n")}</table></details>
</section>`;
}

function chart(id: string, censuses: readonly TrendPoint[]): string {
  const { left, top, width, height } = PLOT;
  const most = censuses.reduce((highest, point) => Math.max(highest, point.fired), 1);
  const step = width / censuses.length;
  const x = (index: number): number => round(left + step * (index + 0.5));
  const y = (value: number): number => round(top + height * (1 - value / most));
  const ticks = [0, most].map(
    (value) =>
      `<path class="axis" d="M${left} ${y(value)}h${width}"/><text x="${left - 8}" y="${y(value) + 4}" text-anchor="end">${value}</text>`,
  );
  const date = (index: number, at: number, anchor: string): string =>
    `<text x="${at}" y="${top + height + 18}" text-anchor="${anchor}">${html(censuses.at(index)?.ts.slice(0, 10) ?? "")}</text>`;
  const dates = censuses.length > 1 ? date(0, left, "start") + date(-1, left + width, "end") : date(0, x(0), "middle");
  const line = censuses.map((point, index) => `${x(index)},${y(point.overrides)}`).join(" ");
  return `<svg class="chart" viewBox="0 0 800 178" role="img" aria-label="Fires, verdicts and overrides of ${html(id)}">
${ticks.join("")}${dates}
${censuses.map((point, index) => bar(point, x(index), Math.min(40, step * 0.7), y)).join("\n")}
<polyline points="${line}"/>
</svg>`;
}

function bar(point: TrendPoint, centre: number, width: number, y: (value: number) => number): string {
  let below = 0;
  const parts = VERDICTS.filter(({ field }) => point[field] > 0).map(({ field }) => {
    const bottom = y(below);
    below += point[field];
    const box = `x="${round(centre - width / 2)}" y="${y(below)}" width="${round(width)}" height="${round(bottom - y(below))}"`;
    return `<rect class="${field}" ${box}/>`;
  });
  const dot = `<circle class="overrides" cx="${centre}" cy="${y(point.overrides)}" r="${round(Math.min(3, width / 2))}"/>`;
  const tip = `${point.ts.slice(0, 10)}: ${count(point.fired, "fire")}, ${count(point.overrides, "override")}`;
  return `<g><title>${html(tip)}</title>${parts.join("")}${dot}</g>`;
}

function round(value: number): number {
  return Math.round(value * 100) / 100;
}

function html(value: string | number): string {
  return String(value).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
