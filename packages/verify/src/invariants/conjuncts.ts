/** The parts of a condition that are proven one by one. */

import type { CodeNode } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { containsOutsideLambdas } from "../code/contains";

/** The operands of the outermost `&&`s, from the left; the condition itself if it has none that stand alone. */
export function conjunctsOf(condition: syntax.Expression): syntax.Expression[] {
  return isEntangled(condition) ? [condition] : operandsOf(condition);
}

/** Whether a block inside the condition could change a variable between two reads, or answer for the whole. */
export function isEntangled(condition: CodeNode): boolean {
  return containsOutsideLambdas(condition, ({ kind }) => kind === "assign" || kind === "return");
}

function operandsOf(condition: syntax.Expression): syntax.Expression[] {
  if (condition.kind !== "binary" || condition.operator !== "&&") return [condition];
  return [...operandsOf(condition.left), ...operandsOf(condition.right)];
}
