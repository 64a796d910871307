/** What the cells of one `interior` await, against what their siblings signal. */

import type { Reporter } from "../diagnostics/reporter";
import { append } from "../model/mutable";
import { type Cell, type ResolvedProgram, typeText } from "../model/program";
import type * as syntax from "../syntax/tree";
import { runningCells } from "./check";
import { signatureText } from "./wording";

interface Sender {
  readonly cell: Cell;
  /** Absent where the cell emits the event without declaring it. */
  readonly signature: syntax.Signature | undefined;
}

export function checkInteriors(program: ResolvedProgram, reporter: Reporter): void {
  const senders = sendersByEvent(program);
  for (const cell of runningCells(program)) {
    if (!cell.parent) continue;
    for (const awaited of cell.face) {
      if (awaited.kind !== "await") continue;
      const { text: name, span } = awaited.name;
      const sender = senders.get(eventKey(cell.parent, name))?.find((sibling) => sibling.cell !== cell);
      if (sender) checkAgreement(awaited, sender, reporter);
      else
        reporter.report("await-unanswered", span, {
          parent: cell.parent.name,
          name,
          signature: signatureText(awaited),
        });
    }
  }
}

/** Declared signals come before undeclared ones. */
function sendersByEvent(program: ResolvedProgram): Map<string, Sender[]> {
  const senders = new Map<string, Sender[]>();
  const add = (cell: Cell, event: string, signature: syntax.Signature | undefined): void => {
    if (cell.parent) append(senders, eventKey(cell.parent, event), { cell, signature });
  };
  for (const cell of program.cells.values()) {
    for (const member of cell.face) if (member.kind === "signal") add(cell, member.name.text, member);
  }
  for (const { body, node } of program.emits.values()) add(body.cell, node.event.text, undefined);
  return senders;
}

function eventKey(parent: Cell, event: string): string {
  return `${parent.name}.${event}`;
}

function checkAgreement(awaited: syntax.Signature, { cell, signature }: Sender, reporter: Reporter): void {
  if (!signature || parametersAgree(awaited.parameters, signature.parameters)) return;
  reporter.report(
    "await-signature-differs",
    awaited.name.span,
    { awaited: signatureText(awaited), sibling: cell.name, signalled: signatureText(signature) },
    { related: [{ message: "the signal is declared here", span: signature.name.span }] },
  );
}

function parametersAgree(awaited: readonly syntax.Parameter[], signalled: readonly syntax.Parameter[]): boolean {
  const agrees = ({ type }: syntax.Parameter, position: number): boolean => {
    const sent = signalled[position]?.type;
    return sent !== undefined && (type.name === "Any" || typeText(type) === typeText(sent));
  };
  return awaited.length === signalled.length && awaited.every(agrees);
}
