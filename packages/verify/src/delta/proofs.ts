/** Proofs that the verifier no longer finds. Unlike the rest of a delta, these depend on its version. */
import type { Program, Span } from "@soma/lang";
import { append } from "../collections";
import type { Finding } from "../findings";
import { proveHandlers } from "../handlers/handlers";
import type { Obligation } from "../invariants/obligation";
import { type Claim, claimsOf } from "../properties/claims";
import { machineFindings } from "../properties/machines";
import { Scope } from "../properties/scope";
import type { Change } from "./change";
import type { Entry } from "./entries";
import type { Version } from "./version";

export function lostProofs(before: Entry, after: Entry): Change[] {
  if (!before.checked.program.valid) return [];
  const error = after.checked.diagnostics.find(({ severity }) => severity === "error");
  if (error) {
    const detail = `nothing is proven, since it fails the check: ${error.message}`;
    return [{ kind: "proof_lost", subject: error.span.file.path, detail, after: error.span }];
  }
  const [was, is] = [findingsOf(before.version), findingsOf(after.version)];
  return [...is].flatMap(([key, findings]) => {
    const earlier = was.get(key) ?? [];
    const [wereOpen, areOpen] = [earlier.filter(isOpen), findings.filter(isOpen)];
    if (wereOpen.length === earlier.length || areOpen.length <= wereOpen.length) return [];
    const finding = areOpen.find(({ message }) => wereOpen.every((old) => old.message !== message)) ?? areOpen[0];
    return finding ? [changeOf(finding, after.checked.program)] : [];
  });
}

/**
 * By what they claim and about what, since their places and their words move with any edit. A claim that was made
 * stricter is a new one, so not proving it loses nothing.
 */
function findingsOf(version: Version): Map<string, Finding[]> {
  const { program } = version;
  const groups = new Map<string, Finding[]>();
  const add = (finding: Finding, claim: unknown): void => {
    const isAboutMachine = finding.subject === program.cells.get(finding.cell)?.machine?.name;
    append(groups, JSON.stringify([finding.property, finding.cell, isAboutMachine || finding.subject, claim]), finding);
  };
  const { findings, obligations } = proveHandlers(program, () => {});
  for (const finding of machineFindings(program, new Scope(program, () => [])))
    add(finding, statesClaimed(finding, program));
  for (const finding of findings) add(finding, null);
  for (const obligation of obligations) add(obligation.finding, conditionOf(obligation, version));
  return groups;
}

function statesClaimed({ property, subject }: Finding, { manifest }: Program): string[][] {
  const isOfProperty = ({ kind }: Claim): boolean =>
    kind === property || (property === "precedence" && kind.startsWith("requires"));
  const claims = claimsOf(manifest.verify).filter(
    (claim) => isOfProperty(claim) && (claim.subject ?? subject) === subject,
  );
  return claims.map(({ kind, states }) => [kind, ...[...states].sort()]);
}

function conditionOf(obligation: Obligation, version: Version): number | undefined {
  if (obligation.kind !== "guard") return version.read(obligation.invariant.body).formOf(obligation.conjunct).id;
  const { guard } = obligation.edge;
  return guard && version.read(guard).formOf(guard.block).id;
}

function isOpen({ verdict }: Finding): boolean {
  return verdict !== "proven";
}

function changeOf({ cell, verdict, message, location }: Finding, program: Program): Change {
  // What follows the semicolon is advice for the author, which `soma verify` gives.
  const [reason] = message.split(/\n|; /);
  const detail = `${verdict === "failed" ? "a proof now fails" : "no longer proven without the solver"}: ${reason}`;
  return {
    kind: "proof_lost",
    subject: cell,
    detail,
    after: spanAt(location, program) ?? program.cells.get(cell)?.syntax.name.span,
  };
}

function spanAt({ file: path, line }: Finding["location"], { modules }: Program): Span | undefined {
  const file = modules.find((module) => module.file.path === path)?.file;
  const start = file?.text.split("\n", line - 1).reduce((offset, { length }) => offset + length + 1, 0) ?? 0;
  return file && { file, start, end: start };
}
