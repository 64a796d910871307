/** Shows an analysis: the verdict, the machines and the remarks. */
import type { Analysis, Diagram, Remark } from "../analysis/analysis";
import { byId, element, withCode } from "./dom";

const HEADLINES: Readonly<Record<Analysis["outcome"], string>> = {
  broken: "Check failed",
  failed: "Verify failed",
  unproven: "Partly proven",
  proven: "Verify OK",
};

const MARKS: Readonly<Record<Remark["kind"], string>> = {
  error: "✗",
  failed: "✗",
  warning: "!",
  unproven: "?",
  note: "i",
  proven: "✓",
};

/** Until the next analysis, the remarks' places may be out of date, so they cannot be chosen. */
export function showPending(): void {
  byId("results").ariaBusy = "true";
  byId("remarks").inert = true;
}

export function showFault(message: string): void {
  showVerdict("failed", "Soma itself failed", message);
}

export function showAnalysis(analysis: Analysis, onChoose: (remark: Remark, index: number) => void): void {
  const { outcome, remarks, chosen, diagrams } = analysis;
  showVerdict(outcome, HEADLINES[outcome], tally(remarks));
  // Text is broken for much of the time that it is typed. The last picture stays, dimmed, rather than flicker.
  byId("machines").classList.toggle("stale", outcome === "broken");
  if (outcome !== "broken") byId("machines").replaceChildren(...diagrams.map(figureOf));
  const items = remarks.map((remark, index) => itemOf(remark, index === chosen, () => onChoose(remark, index)));
  byId("remarks").replaceChildren(...items);
  byId("remarks").inert = false;
  byId("results").ariaBusy = "false";
}

function showVerdict(outcome: Analysis["outcome"], headline: string, detail: string): void {
  byId("verdict").replaceChildren(element("strong", outcome, headline), " ", detail);
}

function tally(remarks: readonly Remark[]): string {
  const counts = new Map<Remark["kind"], number>();
  for (const { kind } of remarks) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const isNoun = (kind: Remark["kind"]): boolean => ["error", "warning", "note"].includes(kind);
  return [...counts].map(([kind, count]) => `${count} ${kind}${count > 1 && isNoun(kind) ? "s" : ""}`).join(", ");
}

function figureOf(diagram: Diagram): HTMLElement {
  const picture =
    "svg" in diagram
      ? new DOMParser().parseFromString(diagram.svg, "image/svg+xml").documentElement
      : element("p", "", diagram.refusal);
  return element("figure", "", element("figcaption", "", diagram.title), picture);
}

function itemOf({ kind, title, message, fix, trail, place }: Remark, isChosen: boolean, choose: () => void): Node {
  const mark = element("span", "mark", MARKS[kind]);
  mark.role = "img";
  mark.ariaLabel = kind;
  const button = element(
    "button",
    kind,
    mark,
    element("strong", "", title),
    element("span", "place", `${place.file}:${place.line}`),
    element("span", "message", ...withCode(message)),
  );
  if (fix) button.append(element("span", "fix", ...withCode(fix)));
  if (trail) button.append(element("span", "trail", trail.join(" → ")));
  button.ariaCurrent = String(isChosen);
  button.addEventListener("click", choose);
  return element("li", "", button);
}
