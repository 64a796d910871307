/** The mark after each write, guarded transition and rule that says whether it is proven. */
import type { Span } from "@soma/lang";
import type { Finding } from "@soma/verify";
import type * as lsp from "vscode-languageserver";
import { addTo, distinct } from "../collections";
import { placeFindings } from "../findings/places";
import { isAboutCheck } from "../workspace/analysis";
import type { View } from "../workspace/cursor";
import { positionAt } from "../workspace/positions";

/** From the worst to the best. A place gets the worst that is said of it, by any program that holds it. */
const LABELS = ["✗ fails", "⚠ unproven", "⚠ runtime-checked", "proving…", "✓ proven"] as const;

export interface Statement {
  readonly span: Span;
  readonly finding: Finding;
  readonly isPending: boolean;
}

/** All that the verifier says about a document. While one of its programs has errors, nothing can be said. */
export async function statementsAbout(views: readonly View[]): Promise<Statement[]> {
  const statements: Statement[][] = [];
  for (const { analysis, file } of views) {
    const verdicts = await analysis.verdicts();
    if (!verdicts) return [];
    const pending = new Set(verdicts.pending);
    const placed = placeFindings([...verdicts.findings, ...pending], analysis).filter(({ span }) => span.file === file);
    statements.push(placed.map((each) => ({ ...each, isPending: pending.has(each.finding) })));
  }
  return statements.flat();
}

export async function marks(views: readonly View[], { start, end }: lsp.Range): Promise<lsp.InlayHint[]> {
  const ruleEnds = new Map(
    views.flatMap(({ analysis, file }) =>
      analysis.program.rules.flatMap(({ syntax: { span } }) => (span.file === file ? [[span.start, span.end]] : [])),
    ),
  );
  const places = new Map<number, Statement[]>();
  for (const statement of await statementsAbout(views)) {
    const { span, finding } = statement;
    if (isAboutCheck(finding)) addTo(places, ruleEnds.get(span.start) ?? span.end, statement);
  }
  return [...places]
    .sort(([a], [b]) => a - b)
    .flatMap(([offset, statements]) => markAt(offset, statements) ?? [])
    .filter(({ position }) => start.line <= position.line && position.line <= end.line);
}

function markAt(offset: number, statements: readonly Statement[]): lsp.InlayHint | undefined {
  const label = LABELS.find((each) => statements.some((statement) => labelOf(statement) === each));
  const file = statements[0]?.span.file;
  const tooltip = distinct(statements.map(sentenceOf)).join("\n");
  return label && file && { position: positionAt(file, offset), label, tooltip, paddingLeft: true };
}

/** A server does not evaluate rules, so one that is not proven is not checked either. */
function labelOf({ finding: { verdict, property }, isPending }: Statement): (typeof LABELS)[number] {
  if (isPending) return "proving…";
  if (verdict === "proven") return "✓ proven";
  if (verdict === "failed") return "✗ fails";
  return property === "rule" ? "⚠ unproven" : "⚠ runtime-checked";
}

export function sentenceOf(statement: Statement): string {
  const { finding, isPending } = statement;
  if (isPending) return "The solver is working on this.";
  const assumed = finding.assumes?.length ? `, assuming ${finding.assumes.join("; ")}` : "";
  const label = isAboutCheck(finding) || finding.verdict === "proven" ? labelOf(statement) : finding.verdict;
  return `${label}: ${finding.message}${assumed}`;
}
