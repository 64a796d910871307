/** Reading and binding variables, and giving up ownership when a use lets someone else keep a value. */
import type { Binding, Local, WriteFact } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { Variant } from "../values/value";
import { ELEMENTS, type Kept, NOTHING, WHOLE } from "./analysis/sharing";
import { type Code, js } from "./js";
import { lowerSlotAccess } from "./slots";
import { constant, heldAs, type Operand, type Writer } from "./writer";

export function lowerName(node: syntax.Name, writer: Writer): Operand {
  return lowerBinding(node, writer.engine.program.bindings.get(node), writer);
}

function lowerBinding(node: syntax.Name, binding: Binding | undefined, writer: Writer): Operand {
  switch (binding?.kind) {
    case undefined:
      return writer.bind(writer.raising(node.span, "undefined_variable", `undefined variable: ${node.text}`));
    case "local":
      return lowerLocal(node, binding, writer);
    case "slot":
      return lowerSlotAccess(node, writer);
    case "variant":
      return constant(new Variant(binding.variant, null));
    case "state":
      return constant(binding.state);
    case "write":
      return writer.bind(writeFact(binding.fact, writer));
  }
}

function lowerLocal(node: syntax.Name, { local, otherwise }: Binding & { kind: "local" }, writer: Writer): Operand {
  share(local, writer.unit.sharing.keptOf(node), writer);
  const variable = operandOf(local, writer);
  if (!local.mayBeUnset) return variable;
  const result = writer.result();
  writer.assign(result, variable);
  writer.braces(js`if (${variable.code} === undefined)`, () =>
    writer.assign(result, lowerBinding(node, otherwise, writer)),
  );
  return result;
}

/** It is `undefined` while the variable is unset. */
export function operandOf(local: Local, writer: Writer): Operand {
  const { value, length } = writer.registersOf(local);
  return { code: value, type: writer.unit.types.ofLocal(local), length };
}

/** Gives the variable a value that others may hold too. */
export function store(local: Local, value: Operand, writer: Writer): void {
  const { value: variable, length, owned } = writer.registersOf(local);
  writer.emit(js`${variable} = ${heldAs(writer.unit.types.ofLocal(local), value)};`);
  if (length) writer.emit(js`${length} = ${value.length};`);
  if (owned) writer.emit(js`${owned} = false;`);
}

export function share(local: Local, kept: Kept, writer: Writer): void {
  const { owned, holders } = writer.registersOf(local);
  if (kept === WHOLE && owned) writer.emit(js`${owned} = false;`);
  if (kept === ELEMENTS && holders) writer.emit(js`${holders} = undefined;`);
}

/** After `node` has read `element` out of a variable. */
export function shareElement(node: syntax.Expression, element: Operand, writer: Writer): Operand {
  const { sharing } = writer.unit;
  const root = sharing.keptOf(node) === NOTHING ? undefined : sharing.rootOf(node);
  if (root) disownElement(root, element, writer);
  return element;
}

export function disownElement(root: Local, { code }: Operand, writer: Writer): void {
  const { holders } = writer.registersOf(root);
  if (holders) writer.emit(js`if (typeof ${code} === "object") ${holders}?.delete(${code});`);
}

function writeFact(fact: WriteFact, { engine, body }: Writer): Code {
  const proposal = js`${engine.state.gate}.proposal`;
  switch (fact) {
    case "value":
      return js`${proposal}.value`;
    case "key":
      return js`${proposal}.key`;
    case "key-text":
      return js`String(${proposal}.key)`;
    case "size":
      return js`${proposal}.sizeOf()`;
    case "slot-name":
      return js`${proposal}.slotName`;
    case "status": {
      const { machine } = body.cell;
      return js`(${proposal}.nextStatus ?? ${machine && engine.state.machine(machine)}.status(${proposal}.key))`;
    }
  }
}
