/** The result of verifying one program, or several. */
import { type Diagnostic, locate } from "@soma/lang";
import type { Finding, Property } from "../findings";

export interface Report {
  readonly ok: boolean;
  readonly findings: readonly Finding[];
  /** What kept something from being verified, such as a name under `[verify]` that nothing declares. */
  readonly errors: readonly Diagnostic[];
}

/** The properties that `soma.toml` states. Their only notes say that they are about another program. */
const STATED: ReadonlySet<Property> = new Set([
  "eventually",
  "never",
  "always",
  "after_never",
  "after_eventually",
  "precedence",
]);

/**
 * One report for several programs. What they say alike about a shared import or `soma.toml` is kept once,
 * and a note that a property is about another program goes when that program's verdict is there.
 */
export function mergeReports(reports: readonly Report[]): Report {
  const findings = distinct(
    reports.flatMap(({ findings }) => findings),
    (finding) => finding,
  );
  const errors = distinct(
    reports.flatMap(({ errors }) => errors),
    ({ code, span, message }) => [code, locate(span), message],
  );
  const judged = new Set(findings.filter(({ verdict }) => verdict !== "note").map(topicOf));
  const isSuperseded = (finding: Finding): boolean =>
    finding.verdict === "note" && STATED.has(finding.property) && judged.has(topicOf(finding));
  return { ok: reports.every(({ ok }) => ok), findings: findings.filter((finding) => !isSuperseded(finding)), errors };
}

function topicOf({ property, cell, subject, location }: Finding): string {
  return JSON.stringify([property, cell, subject, location.file]);
}

function distinct<Item>(items: readonly Item[], identity: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(identity(item)), item])).values()];
}
