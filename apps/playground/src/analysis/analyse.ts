/** Checks, verifies and draws: all that the page asks of @soma/lang and @soma/verify. */
import { check, type Diagnostic, locate, type Machine, memoryFiles } from "@soma/lang";
import { DiagramTooLargeError, drawMachine } from "@soma/lang/diagram";
import { type Finding, type PathCounterexample, verify } from "@soma/verify";
import type { Analysis, Diagram, Question, Remark, Texts } from "./analysis";

const WORST_FIRST: readonly Remark["kind"][] = ["error", "failed", "unproven", "warning", "note", "proven"];

export async function analyse({ texts, chosen: asked }: Question): Promise<Analysis> {
  const { program, diagnostics } = check("app.cell", memoryFiles(texts));
  if (!program.valid) return { outcome: "broken", remarks: diagnostics.map(ofDiagnostic), chosen: -1, diagrams: [] };

  const { ok, findings, errors } = await verify(program, { solver: false });
  const ofFinding = findingReader(texts);
  const listed = [
    ...[...diagnostics, ...errors].map((diagnostic) => ({ remark: ofDiagnostic(diagnostic), finding: undefined })),
    ...findings.map((finding) => ({ remark: ofFinding(finding), finding })),
  ].sort((a, b) => WORST_FIRST.indexOf(a.remark.kind) - WORST_FIRST.indexOf(b.remark.kind));
  const chosen = asked ?? listed.findIndex(({ remark }) => remark.trail);
  return {
    outcome: !ok ? "failed" : findings.some(({ verdict }) => verdict === "unproven") ? "unproven" : "proven",
    remarks: listed.map(({ remark }) => remark),
    chosen,
    diagrams: diagramsOf(program.machines, listed[chosen]?.finding),
  };
}

function ofDiagnostic({ severity, code, message, fix, span }: Diagnostic): Remark {
  const { file, line } = locate(span);
  return { kind: severity, title: code, message, fix, place: { file, line, from: span.start, to: span.end } };
}

/** A finding has only a start, counted in characters. It is given the rest of that line, in UTF-16 offsets. */
function findingReader(texts: Texts): (finding: Finding) => Remark {
  const linesByFile = new Map(
    Object.entries(texts).map(([file, text]) => [file, [...text.matchAll(/(?<=^|\n)[^\n]*/g)]]),
  );
  return (finding) => {
    const { file, line, column } = finding.location;
    const { 0: text, index } = linesByFile.get(file)?.[line - 1] ?? { 0: "", index: 0 };
    const from = index + [...text].slice(0, column - 1).join("").length;
    const path = pathOf(finding);
    return {
      kind: finding.verdict,
      title: finding.property.replaceAll("_", " "),
      message: finding.message,
      trail: path && [...path.path, ...(path.loopsTo === undefined ? [] : [`back to ${path.loopsTo}`])],
      place: { file, line, from, to: Math.max(from, index + text.trimEnd().length) },
    };
  };
}

function pathOf({ counterexample }: Finding): PathCounterexample | undefined {
  return counterexample && "path" in counterexample ? counterexample : undefined;
}

/** The machine of the breach comes first. */
function diagramsOf(machines: readonly Machine[], breach: Finding | undefined): Diagram[] {
  const isBreached = ({ cell }: Machine): boolean => cell.name === breach?.cell;
  return [
    ...machines.filter(isBreached).map((machine) => draw(machine, breach && pathOf(breach))),
    ...machines.filter((machine) => !isBreached(machine)).map((machine) => draw(machine, undefined)),
  ];
}

function draw(machine: Machine, highlight: PathCounterexample | undefined): Diagram {
  const title = `${machine.cell.name}.${machine.name}`;
  try {
    return { title, svg: drawMachine(machine, "svg", { highlight }) };
  } catch (error) {
    if (error instanceof DiagramTooLargeError) return { title, refusal: error.message };
    throw error;
  }
}
