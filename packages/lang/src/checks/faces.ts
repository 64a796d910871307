/** Each face against the handlers of its cell. */
import { breakBefore, insertion, type Repair, withRemark } from "../diagnostics/repairs";
import type { Reporter } from "../diagnostics/reporter";
import type { Cell, ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { runningCells } from "./check";
import { counted, signatureText } from "./wording";

export function checkFaces(program: ResolvedProgram, reporter: Reporter): void {
  for (const cell of runningCells(program)) {
    for (const member of cell.face) {
      if (member.kind !== "given" && member.kind !== "promise") checkSignature(member, cell, reporter);
    }
    if (cell.kind === "agent" && !cell.machine) {
      reporter.report("agent-without-machine", cell.syntax.name.span, { name: cell.name });
    }
  }
}

function checkSignature(signature: syntax.Signature, cell: Cell, reporter: Reporter): void {
  const { kind, parameters } = signature;
  const { text: name, span } = signature.name;
  const handler = cell.handlers.get(name)?.syntax;
  if (!handler) {
    reporter.report(
      kind === "await" ? "await-without-handler" : "face-handler-missing",
      span,
      { kind, name, signature: signatureText(signature) },
      { misspelt: { word: name, candidates: undeclaredHandlers(cell) }, repair: handlerFor(signature, cell) },
    );
  } else if (kind !== "await" && handler.parameters.length !== parameters.length) {
    const [declared, actual] = [counted(parameters.length, "parameter"), handler.parameters.length || "none"];
    reporter.report(
      "face-parameter-count",
      span,
      { kind, name, declared, actual, signature: signatureText(handler) },
      { related: [{ message: "the handler is here", span: handler.name.span }] },
    );
  }
}

/** After the cell's last section. It raises until somebody writes it. */
function handlerFor(signature: syntax.Signature, cell: Cell): Repair | undefined {
  const last = cell.syntax.sections.at(-1)?.span;
  if (!last) return undefined;
  const gap = breakBefore(last).replace(/^\r?\n/, "$&$&");
  const text = `${gap}on ${signatureText(signature)} { fail("unhandled") }`;
  return insertion(withRemark(last), text, `Add the handler \`${signature.name.text}\``);
}

/** A handler that the face names elsewhere is not the one that was misspelt. */
function* undeclaredHandlers(cell: Cell): Iterable<string> {
  const declared = new Set(cell.face.flatMap((member) => (member.kind === "promise" ? [] : [member.name.text])));
  for (const name of cell.handlers.keys()) if (!declared.has(name)) yield name;
}
