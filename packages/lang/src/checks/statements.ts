/** Checks that depend on where a statement stands: after a jump, outside a loop, or with its value unused. */

import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { type CodeNode, childrenOf } from "../syntax/walk";
import { checkDiscardedCall } from "./discarded-results";
import { keywordSpan } from "./wording";

/** What surrounds a piece of code. */
interface Place {
  readonly program: ResolvedProgram;
  readonly reporter: Reporter;
  readonly loop: "none" | "inside" | "beyond-lambda";
  readonly lambda: syntax.Lambda | undefined;
}

export function checkStatements(program: ResolvedProgram, reporter: Reporter): void {
  const place: Place = { program, reporter, loop: "none", lambda: undefined };
  for (const { kind, block } of program.bodies) {
    if (kind !== "lambda") visit(block, kind !== "timer", place);
  }
}

/** `used` says whether anything receives the node's value. */
function visit(node: CodeNode | undefined, used: boolean, place: Place): void {
  if (!node) return;
  switch (node.kind) {
    case "block":
      visitBlock(node, used, place);
      break;
    case "expression":
      visit(node.expression, used, place);
      break;
    case "for":
    case "while":
      visit(node.kind === "for" ? node.source : node.condition, true, place);
      // A `for` does yield its last iteration's value, but code that drops all the others is a mistake.
      visit(node.body, false, { ...place, loop: "inside" });
      break;
    case "lambda":
      visit(node.body, true, { ...place, loop: place.loop === "none" ? "none" : "beyond-lambda", lambda: node });
      break;
    default:
      checkInPlace(node, used, place);
      // The blocks of `if` and `match` give their value to the whole; a `try` is there to see whether its block raises.
      for (const child of childrenOf(node)) visit(child, used || child?.kind !== "block" || node.kind === "try", place);
  }
}

function visitBlock({ statements }: syntax.Block, used: boolean, place: Place): void {
  const last = statements.at(-1);
  for (const statement of statements) visit(statement, used && statement === last, place);
  const exit = statements.findIndex(alwaysLeaves);
  const leaving = exit < 0 ? undefined : statements[exit];
  const unreachable = leaving && statements.at(exit + 1);
  if (leaving && unreachable) reportUnreachable(unreachable, leaving, place.reporter);
}

function checkInPlace(node: CodeNode, used: boolean, { program, reporter, loop, lambda }: Place): void {
  if (node.kind === "call" && !used) checkDiscardedCall(node, program, reporter);
  if ((node.kind === "break" || node.kind === "continue") && loop !== "inside") {
    reporter.report(loop === "none" ? "jump-outside-loop" : "jump-leaves-lambda", node.span, { keyword: node.kind });
  }
  if (node.kind === "return" && lambda && node !== lambda.body.statements.at(-1)) {
    reporter.report("jump-leaves-lambda", keywordSpan(node, "return"), { keyword: "return" });
  }
}

/** `fail(…)` does not count: a `return` after it is a harmless habit. */
function alwaysLeaves(statement: syntax.Statement | undefined): boolean {
  if (statement?.kind !== "expression") {
    return statement?.kind === "return" || statement?.kind === "break" || statement?.kind === "continue";
  }
  const { expression } = statement;
  if (expression.kind !== "if") return false;
  return alwaysLeaves(expression.otherwise?.statements.at(-1)) && alwaysLeaves(expression.consequent.statements.at(-1));
}

function reportUnreachable(statement: syntax.Statement, leaving: syntax.Statement, reporter: Reporter): void {
  const isString = statement.kind === "expression" && ["string", "template"].includes(statement.expression.kind);
  if (isString && leaving.kind === "return") {
    reporter.report("string-after-return", statement.span, {});
  } else {
    const span = keywordSpan(leaving, leaving.kind === "expression" ? "if" : leaving.kind);
    reporter.report("code-unreachable", statement.span, {}, { related: [{ message: "the block is left here", span }] });
  }
}
