/** What rules need of generated code: reads of another cell's machine or of the past, and a router's calls. */
import type { CallSite, Machine } from "@soma/lang";
import { calledHandler } from "@soma/lang/internal";
import { routes } from "../rules/watch";
import { type Code, js } from "./js";
import { boxed, type Operand, UNIT, type Writer } from "./writer";

export function readMachine(
  machine: Machine,
  { node }: CallSite,
  [id = UNIT]: readonly Operand[],
  writer: Writer,
): Code {
  const { program, rules, state } = writer.engine;
  const method = node.name.text === "get_status" ? js`status` : js`hasMoved`;
  const read = program.past.has(node)
    ? js`${rules}.past.${method}(${machine}, ${boxed(id)})`
    : js`${state.machine(machine)}.${method}(${boxed(id)})`;
  return writer.at(node.span, read);
}

export function noteRoute(site: CallSite, writer: Writer): void {
  const { rules } = writer.engine;
  const callee = calledHandler(site);
  if (callee && rules.excepted.has(callee) && routes(writer.body, writer.handler)) {
    writer.emit(js`${rules}.watch?.noteCall(${writer.body}, ${callee});`);
  }
}
