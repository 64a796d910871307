/** What the verifier says about the program. The server may not import it, so the app passes a way to ask. */
import { setTimeout } from "node:timers/promises";
import type { Location } from "@soma/lang";
import { aside, type Content, type Html, html, prose, table, tag } from "./html";
import type { Section } from "./section";

/** The part of a finding of `@soma/verify` that is shown. */
export interface ShownFinding {
  readonly property: string;
  readonly verdict: keyof typeof TONES;
  readonly cell: string;
  readonly message: string;
  readonly location: Location;
}

/** It is called once, when the dashboard is first opened, so that proofs do not delay start-up. */
export type FindingsSource = () => Promise<readonly ShownFinding[]>;

/** The gravest first. */
const TONES = { failed: "bad", unproven: "doubtful", note: "plain", proven: "good" } as const;
const VERDICTS = Object.keys(TONES) as (keyof typeof TONES)[];

/** A page waits this long for the verifier, and then goes without. */
const PATIENCE_MS = 3000;
const SHOWN_FINDINGS = 500;

export function findingsSection(source: FindingsSource): Section {
  let report: Promise<Content> | undefined;
  const pending = aside("The verifier is still at work. Reload in a moment.");
  return {
    id: "findings",
    title: "Verification",
    render() {
      report ??= Promise.resolve()
        .then(source)
        .then(reportOf, (error) =>
          aside(`The verifier did not finish: ${error instanceof Error ? error.message : error}`),
        );
      return Promise.race([report, setTimeout(PATIENCE_MS, pending, { ref: false })]);
    },
  };
}

function reportOf(findings: readonly ShownFinding[]): Content {
  if (findings.length === 0) return aside("The program states nothing to verify.");
  const groups = VERDICTS.map((verdict) => ({ verdict, members: findings.filter((each) => each.verdict === verdict) }));
  return groups.map(
    ({ verdict, members }) =>
      members.length > 0 &&
      html`<details ${(verdict === "failed" || verdict === "unproven") && "open"}>
        <summary>${tag(`${members.length} ${verdict}`, TONES[verdict])}</summary>${listOf(members)}
      </details>`,
  );
}

function listOf(findings: readonly ShownFinding[]): Html {
  const rows = findings
    .slice(0, SHOWN_FINDINGS)
    .map(({ property, cell, message, location: { file, line } }) => [
      cell,
      html`<code>${property}</code>`,
      prose(message),
      html`<code>${file}:${String(line)}</code>`,
    ]);
  const rest = findings.length > SHOWN_FINDINGS && aside("`soma verify --verbose` lists the rest.");
  return html`${table(["Cell", "Property", "Finding", "Where"], rows)}${rest}`;
}
