/** `if` and `try`. */
import type * as syntax from "@soma/lang/syntax";
import { failed, succeeded } from "../engine/support";
import { js } from "./js";
import { lowerCondition } from "./operators";
import { lowerBlock } from "./statements";
import { type Operand, UNIT, type Writer } from "./writer";

export function lowerIf(node: syntax.If, result: Operand | undefined, writer: Writer): void {
  const { consequent, otherwise } = node;
  writer.braces(js`if (${lowerCondition(node.condition, writer)})`, () => lowerBlock(consequent, result, writer));
  if (otherwise) writer.braces(js`else`, () => lowerBlock(otherwise, result, writer));
  else if (result) writer.braces(js`else`, () => writer.assign(result, UNIT));
}

/** A savepoint. `finally` keeps the writes when `return`, `break` or `continue` leaves the block. */
export function lowerTry({ body }: syntax.Try, writer: Writer): Operand {
  const { transaction } = writer.engine;
  const result = writer.result();
  const mark = writer.bind(js`${transaction}.mark()`).code;
  writer.braces(js`try`, () => {
    lowerBlock(body, result, writer);
    writer.emit(js`${result.code} = ${succeeded}(${result.code});`);
  });
  writer.emit(js`catch (error) { ${result.code} = ${failed}(error); ${transaction}.undo(${mark}); }`);
  writer.emit(js`finally { ${transaction}.release(${mark}); }`);
  return result;
}
