/** The parts of a condition that are proven one by one. */
import type * as syntax from "@soma/lang/syntax";

/** The operands of the outermost `&&`s, from the left; the condition itself if it has none. */
export function conjunctsOf(condition: syntax.Expression): syntax.Expression[] {
  if (condition.kind !== "binary" || condition.operator !== "&&") return [condition];
  return [...conjunctsOf(condition.left), ...conjunctsOf(condition.right)];
}
