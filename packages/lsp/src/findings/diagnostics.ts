/** What the check and the verifier say about a program, in the protocol's form. */
import type { Diagnostic, RelatedSpan, Repair, Span } from "@soma/lang";
import type { Finding } from "@soma/verify";
import * as lsp from "vscode-languageserver";
import type { Analysis } from "../workspace/analysis";
import type { Buffers } from "../workspace/buffers";
import { locationOf, rangeOf } from "../workspace/positions";
import { messageOf, stepsOf } from "./counterexamples";
import { placeFindings } from "./places";

export interface Problem {
  readonly span: Span;
  readonly diagnostic: lsp.Diagnostic;
  /** One of the check may have a repair, and one of the verifier has its finding. */
  readonly repair?: Repair;
  readonly finding?: Finding;
}

export async function problemsOf(analysis: Analysis, buffers: Buffers): Promise<Problem[]> {
  const report = await analysis.verdicts();
  const shown = report?.findings.filter(({ verdict }) => verdict !== "proven") ?? [];
  return [
    ...[...analysis.diagnostics, ...(report?.errors ?? [])].map((each) => checkProblem(each, buffers)),
    ...placeFindings(shown, analysis).map(({ finding, span }) => ({
      span,
      finding,
      diagnostic: {
        range: rangeOf(span),
        severity: severityOf(finding),
        source: "soma verify",
        code: finding.property,
        message: messageOf(finding),
        ...relatedTo(stepsOf(finding, analysis.program), buffers),
      },
    })),
  ];
}

function checkProblem({ span, severity, code, message, fix, related, repair }: Diagnostic, buffers: Buffers): Problem {
  const diagnostic = {
    range: rangeOf(span),
    severity: severity === "error" ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    source: "soma check",
    code,
    message: `${message}\n${fix}`,
    ...relatedTo(related, buffers),
  };
  return { span, diagnostic, repair };
}

function severityOf({ verdict }: Finding): lsp.DiagnosticSeverity {
  if (verdict === "failed") return lsp.DiagnosticSeverity.Error;
  return verdict === "unproven" ? lsp.DiagnosticSeverity.Warning : lsp.DiagnosticSeverity.Information;
}

function relatedTo(spans: readonly RelatedSpan[], buffers: Buffers): Pick<lsp.Diagnostic, "relatedInformation"> {
  const relatedInformation = spans.map(({ message, span }) => ({ message, location: locationOf(span, buffers) }));
  return spans.length === 0 ? {} : { relatedInformation };
}
