/** Proofs that the verifier no longer finds. Unlike the rest of a delta, these depend on its version. */
import type { Program, Span } from "@soma/lang";
import { groupBy } from "../collections";
import type { Finding } from "../findings";
import { proveHandlers } from "../handlers/handlers";
import { type Obligation, reportedAmong } from "../invariants/obligation";
import { type Claim, claimsOf } from "../properties/claims";
import { machineFindings } from "../properties/machines";
import { Scope } from "../properties/scope";
import type { Change } from "./change";
import type { Entry } from "./entries";
import type { Version } from "./version";

interface Judged {
  readonly finding: Finding;
  /** What it claims, since its place and its words move with any edit. A stricter claim is a new one, and loses nothing. */
  readonly claim: string;
  readonly obligation: Obligation | undefined;
}

export function lostProofs(before: Entry, after: Entry): Change[] {
  if (!before.checked.program.valid) return [];
  const error = after.checked.diagnostics.find(({ severity }) => severity === "error");
  if (error) {
    const detail = `nothing is proven, since it fails the check: ${error.message}`;
    return [{ kind: "proof_lost", subject: error.span.file.path, detail, after: error.span }];
  }
  const [was, is] = [verdictsOf(before.version), verdictsOf(after.version)];
  const [hadPlace, hasPlace] = [new Set(was.map(placeOf)), new Set(is.map(placeOf))];
  // What only one version claims of a handler is pooled, so that renaming it or moving a write to a helper hides nothing.
  const keyOf = (each: Judged): string =>
    hadPlace.has(placeOf(each)) && hasPlace.has(placeOf(each)) ? placeOf(each) : each.claim;
  const earlier = groupBy(was, keyOf);
  return [...groupBy(is, keyOf)].flatMap(([key, group]) => {
    const lost = lostAmong(earlier.get(key) ?? [], group);
    return lost ? [changeOf(lost, after.checked.program)] : [];
  });
}

function lostAmong(before: readonly Judged[], after: readonly Judged[]): Judged | undefined {
  const [wereOpen, areOpen] = [before.filter(isOpen), after.filter(isOpen)];
  if (wereOpen.length === before.length || areOpen.length <= wereOpen.length) return undefined;
  const oldMessages = new Set(wereOpen.map(({ finding }) => finding.message));
  return areOpen.find(({ finding }) => !oldMessages.has(finding.message)) ?? areOpen[0];
}

function verdictsOf(version: Version): Judged[] {
  const { program } = version;
  const judged = (finding: Finding, about: unknown, obligation?: Obligation): Judged => ({
    finding,
    claim: JSON.stringify([finding.property, finding.cell, about]),
    obligation,
  });
  const { findings, obligations } = proveHandlers(program, () => {});
  const ofMachines = [...machineFindings(program, new Scope(program, () => []))];
  return [
    ...ofMachines.map((finding) => judged(finding, statesClaimed(finding, program))),
    ...findings.map((finding) => judged(finding, finding.subject === program.cells.get(finding.cell)?.machine?.name)),
    ...reportedAmong(obligations).map((each) => judged(each.finding, conditionOf(each, version), each)),
  ];
}

function placeOf({ claim, finding }: Judged): string {
  return `${claim} ${finding.subject}`;
}

function statesClaimed({ property, subject }: Finding, { manifest }: Program): string[][] {
  const isOfProperty = ({ kind }: Claim): boolean =>
    kind === property || (property === "precedence" && kind.startsWith("requires"));
  const claims = claimsOf(manifest.verify).filter(
    (claim) => isOfProperty(claim) && (claim.subject ?? subject) === subject,
  );
  return claims.map(({ kind, subject = "", states }) => [kind, subject, ...[...states].sort()]);
}

function conditionOf(obligation: Obligation, version: Version): number | undefined {
  if (obligation.kind !== "guard") return version.read(obligation.invariant.body).formOf(obligation.conjunct).id;
  const { guard } = obligation.edge;
  return guard && version.read(guard).formOf(guard.block).id;
}

function isOpen({ finding }: Judged): boolean {
  return finding.verdict !== "proven";
}

function changeOf(lost: Judged, program: Program): Change {
  const { cell, location } = lost.finding;
  const after = spanAt(location, program) ?? program.cells.get(cell)?.syntax.name.span;
  return { kind: "proof_lost", subject: cell, detail: detailOf(lost), after };
}

function detailOf({ finding: { verdict, message }, obligation }: Judged): string {
  if (obligation?.open)
    return `it now takes the solver to tell whether ${obligation.claim}; \`soma verify\` may still prove it`;
  // What follows the semicolon is advice for the author, which `soma verify` gives.
  const [reason] = message.split(/\n|; /);
  return `${verdict === "failed" ? "a proof now fails" : "no longer proven"}: ${reason}`;
}

function spanAt({ file: path, line }: Finding["location"], { modules }: Program): Span | undefined {
  const file = modules.find((module) => module.file.path === path)?.file;
  const start = file?.text.split("\n", line - 1).reduce((offset, { length }) => offset + length + 1, 0) ?? 0;
  return file && { file, start, end: start };
}
