/** One walk over all code, for the checks that need only the node in hand. */
import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram, VariantDefinition } from "../model/program";
import type * as syntax from "../syntax/tree";
import { type CodeNode, walk } from "../syntax/walk";
import { namesOf, reportRepeats } from "./duplicates";
import { checkMatch } from "./matches";
import { variantText } from "./wording";

const NEVER_NUMERIC: ReadonlySet<syntax.Expression["kind"]> = new Set(["string", "template", "record", "bool", "unit"]);

export function checkExpressions(program: ResolvedProgram, reporter: Reporter): void {
  for (const body of program.bodies) {
    if (body.kind === "lambda") continue;
    // Tests build misshapen variants on purpose, and a failing rule says so itself.
    const checksShapes = body.kind !== "test-rule";
    walk(body.block, (node) => {
      checkNode(node, program, reporter);
      if (checksShapes && node.kind === "record") checkVariantShape(node, program, reporter);
    });
  }
}

function checkNode(node: CodeNode, program: ResolvedProgram, reporter: Reporter): void {
  if (node.kind === "match") {
    checkMatch(node, program, reporter);
  } else if (node.kind === "record") {
    reportRepeats("duplicate-field-value", namesOf(node.fields), reporter);
  } else if (node.kind === "misused-pipe") {
    reporter.report("pipe-stage-not-a-call", node.stage.span, {});
  } else if (node.kind === "binary" && node.operator === "+") {
    checkAddition(node.left, node.right, reporter);
  } else if (node.kind === "assign" && node.operator === "+") {
    checkAddition(node.target, node.value, reporter);
  }
}

/** Silent where `+` can mean only one thing: beside a number, or with a list that is no vector. */
function checkAddition(left: syntax.Expression, right: syntax.Expression, reporter: Reporter): void {
  const list = left.kind === "list" ? left : right;
  if (list.kind !== "list" || settlesAddition(left) || settlesAddition(right)) return;
  reporter.report("list-addition", list.span, {});
}

function settlesAddition(operand: syntax.Expression): boolean {
  if (operand.kind !== "list") return operand.kind === "int" || operand.kind === "float";
  return operand.items.length === 0 || operand.items.some((item) => NEVER_NUMERIC.has(item.kind));
}

function checkVariantShape(node: syntax.RecordLiteral, program: ResolvedProgram, reporter: Reporter): void {
  const variant = program.variants.get(node.tag.text);
  if (variant && !hasDeclaredFields(node, variant)) {
    reporter.report("variant-shape", node.tag.span, { declaration: variantText(variant) });
  }
}

function hasDeclaredFields(record: syntax.RecordLiteral, { payload }: VariantDefinition): boolean {
  if (payload.shape !== "named") return false;
  const written = new Set(record.fields.map(({ name }) => name.text));
  return written.size === payload.fields.length && payload.fields.every(({ name }) => written.has(name.text));
}
