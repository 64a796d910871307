/** Reads and writes of slots. */
import type { SlotAccess } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { lowerOperands } from "./expressions";
import { type Code, js } from "./js";
import { boxed, type Operand, type Writer } from "./writer";

export function lowerSlotAccess(node: syntax.Expression, writer: Writer): Operand {
  const access = writer.engine.program.slotAccesses.get(node) as SlotAccess;
  const [key, value] = lowerOperands(access.arguments, writer).map(boxed);
  return writer.bind(writer.at(node.span, operation(access, key, value, writer)), writer.unit.types.of(node));
}

function operation(access: SlotAccess, first: Code | undefined, second: Code | undefined, { engine }: Writer): Code {
  const live = engine.state.slot(access.slot);
  const isPast = engine.program.past.has(access.node);
  const slot = isPast ? js`${engine.rules}.past.slot(${access.slot})` : js`${live}`;
  const proposal = js`${engine.state.gate}.proposal`;
  switch (access.operation) {
    case "first":
      return js`${slot}.get(0)`;
    case "last":
      return js`${slot}.get(-1)`;
    case "backend":
      return js`${live.backend}`;
    case "candidate":
      return js`${proposal}.entryOf(${slot})`;
    case "size-after":
      return js`${proposal}.sizeOf(${slot})`;
    case "candidate-length":
      return js`(${proposal}.target === ${slot} ? ${engine.builtins.plain.len}(${proposal}.value) : ${slot}.size())`;
    case "assign":
      throw new Error("an assignment is a statement");
    default:
      if (isPast) return js`${slot}[${access.operation}](${first})`;
      return js`${live[access.operation].bind(live)}(${first}, ${second})`;
  }
}
