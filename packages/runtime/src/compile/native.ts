/** The one way in which `[native]` code evaluates differently from any other. */
import { type Local, walk } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { refuseValue } from "../engine/support";
import { Float } from "../values/value";
import { js } from "./js";
import type { Operand, Writer } from "./writer";

/** In a native handler, a variable first bound to an Int refuses an Int quotient that is not exact. */
export function keepNativeInt(node: syntax.Assign, local: Local, value: Operand, writer: Writer): Operand {
  const { handler } = writer;
  if (handler?.annotations.has("native") && value.type === "number" && divides(node) && startsAsInt(local, writer)) {
    const problem = `'${local.name}' holds Ints in a [native] handler; use idiv(a, b) rather than assign it`;
    writer.emit(
      js`if (${value.code} instanceof ${Float}) ${writer.at(node.span, js`${refuseValue}(${problem}, ${value.code})`)};`,
    );
  }
  return value;
}

function divides(assignment: syntax.Assign): boolean {
  let found = assignment.operator === "/";
  walk(assignment.value, (node) => {
    found ||= node.kind === "binary" && node.operator === "/";
  });
  return found;
}

function startsAsInt(local: Local, { handler, body, unit }: Writer): boolean {
  if (local.origin === "parameter")
    return handler?.syntax.parameters[body.parameters.indexOf(local)]?.type.name === "Int";
  let isInt = local.origin === "loop";
  walk(body.block, (node) => {
    const declares = (node.kind === "let" ? node.name : node.kind === "assign" && node.target) === local.declaration;
    if (declares && (node.kind === "let" || node.kind === "assign")) isInt = mayBeInt(node.value, unit);
  });
  return isInt;
}

/** A variable that is itself divided has the type `number`, and so has whatever is computed from it. */
function mayBeInt(value: syntax.Expression, { types }: Writer["unit"]): boolean {
  const type = types.of(value);
  return type === "int" || (type === "number" && value.kind === "name");
}
