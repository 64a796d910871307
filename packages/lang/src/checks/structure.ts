/** Claims about a cell's structure: its own promises, and the rules of every `cell checker`. */
import type { Reporter } from "../diagnostics/reporter";
import { type Cell, type ResolvedProgram, rulesIn, sectionsOf } from "../model/program";
import { oneLineTextOf } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import { runningCells } from "./check";

/** The truth of each structural predicate for one cell. */
type Facts = ReadonlyMap<string, boolean>;

export function checkStructure(program: ResolvedProgram, reporter: Reporter): void {
  const checkers = [...program.cells.values()].filter(({ kind }) => kind === "checker");
  for (const cell of runningCells(program)) {
    const promises = cell.face.filter((member) => member.kind === "promise");
    if (promises.length + checkers.length === 0 || reporter.full) continue;
    const facts = factsOf(cell);
    for (const { claim } of promises) {
      if (holds(claim, facts)) continue;
      reporter.report("promise-broken", claim.span, { cell: cell.name, claim: oneLineTextOf(claim.span) });
    }
    for (const checker of checkers) applyChecker(checker, cell, facts, reporter);
  }
}

function factsOf(cell: Cell): Facts {
  const slots = [...cell.slots.values()];
  const allSlotsAre = (property: string): boolean => slots.every(({ properties }) => properties.has(property));
  const isCredential = (member: syntax.FaceMember): boolean =>
    member.kind === "given" && (member.name.text === "auth" || member.name.text === "token");
  return new Map([
    ["all_persistent", allSlotsAre("persistent")],
    ["all_consistent", allSlotsAre("consistent")],
    ["all_encrypted", allSlotsAre("encrypted")],
    ["has_memory", sectionsOf(cell.syntax, "memory").length > 0],
    ["has_face", sectionsOf(cell.syntax, "face").length > 0],
    ["has_signals", cell.face.some(({ kind }) => kind === "signal")],
    ["has_auth", cell.face.some(isCredential)],
  ]);
}

/** Whatever is not a structural predicate, or a combination of them, holds. */
function holds(claim: syntax.Expression, facts: Facts): boolean {
  if (claim.kind === "name") return facts.get(claim.text) ?? true;
  if (claim.kind === "call" && !claim.receiver) return facts.get(claim.name.text) ?? true;
  if (claim.kind === "unary" && claim.operator === "!") return !holds(claim.operand, facts);
  if (claim.kind !== "binary") return true;
  if (claim.operator === "&&") return holds(claim.left, facts) && holds(claim.right, facts);
  return claim.operator !== "||" || holds(claim.left, facts) || holds(claim.right, facts);
}

function applyChecker(checker: Cell, cell: Cell, facts: Facts, reporter: Reporter): void {
  const rules = rulesIn(checker.syntax);
  const unmet = rules.flatMap((rule) => (rule.kind === "check" ? unmetRequirements(rule.body, facts) : []));
  for (const { condition, tag, detail } of unmet) {
    const claim = oneLineTextOf(condition.span);
    const reason = detail?.kind === "string" ? detail.value : (tag?.text ?? claim);
    reporter.report(
      "checker-failed",
      cell.syntax.name.span,
      { cell: cell.name, checker: checker.name, reason, claim },
      { related: [{ message: "the checker requires this", span: condition.span }] },
    );
  }
}

function unmetRequirements(block: syntax.Block | undefined, facts: Facts): syntax.Require[] {
  return (block?.statements ?? []).flatMap((statement) => {
    if (statement.kind === "require") return holds(statement.condition, facts) ? [] : [statement];
    if (statement.kind !== "expression" || statement.expression.kind !== "if") return [];
    const { condition, consequent, otherwise } = statement.expression;
    return unmetRequirements(holds(condition, facts) ? consequent : otherwise, facts);
  });
}
