/** Lowers an expression, by its kind. */
import type { Body } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { FieldReader, propagate } from "../engine/support";
import { namesLength, readIndex } from "../values/access";
import { display } from "../values/display";
import { normalizeInt } from "../values/int";
import { layoutOf, SomaMap } from "../values/map";
import { limitedText } from "../values/text";
import { Float, Lambda, type Value } from "../values/value";
import { lowerCall } from "./calls";
import { lowerIf, lowerTry } from "./control";
import { type Code, commas, js } from "./js";
import { lowerMatch } from "./match";
import { lowerBinary, lowerUnary } from "./operators";
import { lowerSlotAccess } from "./slots";
import { measure, withJoinedLength } from "./text-lengths";
import { lowerName, operandOf, share, shareElement } from "./variables";
import { boxed, constant, type Operand, UNIT, type Writer } from "./writer";

export function lowerExpression(node: syntax.Expression, writer: Writer): Operand {
  if (node.kind !== "name" && writer.engine.program.slotAccesses.has(node)) return lowerSlotAccess(node, writer);
  switch (node.kind) {
    case "int":
    case "float":
    case "string":
    case "bool":
    case "unit":
      return constant(valueOfLiteral(node));
    case "template":
      return lowerTemplate(node, writer);
    case "list":
      return listOf(lowerOperands(node.items, writer), writer);
    case "record":
      return lowerRecord(node, writer);
    case "name":
      return lowerName(node, writer);
    case "lambda":
      return lowerLambda(node, writer);
    case "unary":
      return lowerUnary(node, writer);
    case "binary":
      return lowerBinary(node, writer);
    case "call":
      return shareElement(node, lowerCall(node, writer), writer);
    case "field":
      return shareElement(node, lowerField(node, writer), writer);
    case "index": {
      const [receiver, index] = lowerOperands([node.receiver, node.index], writer) as [Operand, Operand];
      return shareElement(node, indexInto(receiver, index, node, writer), writer);
    }
    case "propagate":
      return writer.bind(writer.at(node.span, js`${propagate}(${boxed(lowerExpression(node.operand, writer))})`));
    case "if":
    case "match":
      return lowerBranching(node, writer);
    case "try":
      return lowerTry(node, writer);
    case "misused-pipe":
      lowerExpression(node.value, writer);
      return writer.bind(writer.raising(node.span, "type", "the right side of |> must be a call or a function's name"));
    case "invalid":
      return UNIT;
  }
}

/** Left to right. A variable is read at its turn, even if a later operand assigns it. */
export function lowerOperands(nodes: readonly syntax.Expression[], writer: Writer): Operand[] {
  const lastAssigning = nodes.findLastIndex((node, index) => index > 0 && writer.unit.facts.assigns(node));
  return nodes.map((node, index) => {
    const operand = lowerExpression(node, writer);
    return index < lastAssigning ? snapshot(operand, writer) : operand;
  });
}

export function snapshot(operand: Operand, writer: Writer): Operand {
  if (operand.constant) return operand;
  const copy = writer.bind(operand.code, operand.type);
  if (!operand.length) return copy;
  const length = writer.result().code;
  writer.emit(js`${length} = ${operand.length};`);
  return { ...copy, length };
}

export function valueOfLiteral(node: syntax.Literal): Value {
  if (node.kind === "unit") return null;
  return node.kind === "int" ? normalizeInt(node.value) : node.kind === "float" ? new Float(node.value) : node.value;
}

function lowerBranching(node: syntax.If | syntax.Match, writer: Writer): Operand {
  const result = writer.result(writer.unit.types.of(node));
  if (node.kind === "if") lowerIf(node, result, writer);
  else lowerMatch(node, result, writer);
  return result;
}

/** Each hole is turned to text before the next is evaluated. */
function lowerTemplate({ parts, span }: syntax.Template, writer: Writer): Operand {
  let text = constant("");
  for (const part of parts) {
    const piece = typeof part === "string" ? constant(part) : lowerExpression(part, writer);
    const shown =
      piece.type === "string" ? piece : writer.bind(writer.at(span, js`${display}(${boxed(piece)})`), "string");
    const joined = writer.bind(js`${text.code} + ${shown.code}`, "string");
    text = withJoinedLength(joined, text, piece.length ? piece : shown, writer);
  }
  writer.emit(js`${writer.at(span, js`${limitedText}(${text.code})`)};`);
  return text;
}

/** Values never change, so a List of constants is built once. */
export function listOf(items: readonly Operand[], writer: Writer): Operand {
  if (items.every((item) => item.constant)) return constant(items.map((item) => item.constant?.value ?? null));
  return writer.bind(js`[${commas(items.map(boxed))}]`);
}

/** The Maps made at one place share their table of keys. */
export function mapOf(keys: readonly string[], values: readonly Operand[]): Code {
  const entries = new Map(keys.map((key, index) => [key, values[index] ?? UNIT]));
  return js`new ${SomaMap}(${layoutOf(entries.keys())}, [${commas([...entries.values()].map(boxed))}])`;
}

function lowerRecord({ tag, fields, span }: syntax.RecordLiteral, writer: Writer): Operand {
  const { program, types } = writer.engine;
  const keys = fields.map(({ name }) => name.text);
  const values = lowerOperands(
    fields.map(({ value }) => value),
    writer,
  );
  const variant = program.variants.get(tag.text);
  if (!variant) return writer.bind(mapOf(["_type", ...keys], [constant(tag.text), ...values]));
  return writer.bind(writer.at(span, js`${types}.construct(${variant}, ${mapOf(keys, values)})`));
}

function lowerLambda(node: syntax.Lambda, writer: Writer): Operand {
  const { program } = writer.engine;
  const body = program.lambdas.get(node) as Body;
  const captured = body.inputs.flatMap((input) => {
    if (input.captures) share(input.captures, writer.unit.sharing.keptOf(input), writer);
    return input.captures ? operandOf(input.captures, writer).code : [];
  });
  const code = js`${writer.unit.functions.get(body)}(${commas(captured)})`;
  return writer.bind(js`new ${Lambda}(${node.parameter.text}, ${code}, ${program.effects.get(body)?.suspends})`);
}

function lowerField({ receiver, name, span }: syntax.Field, writer: Writer): Operand {
  const subject = lowerExpression(receiver, writer);
  const value = boxed(subject);
  const reader = new FieldReader(name.text, writer.engine.codePoints);
  const read = js`${reader}.remembered(${value}) ?? ${writer.at(span, js`${reader}.read(${value})`)}`;
  return writer.bind(namesLength(name.text) ? measure(subject, read, writer) : read);
}

export function indexInto(receiver: Operand, index: Operand, { span }: syntax.Node, writer: Writer): Operand {
  const [list, position] = [boxed(receiver), boxed(index)];
  const slow = writer.at(span, js`${readIndex}(${list}, ${position}, ${writer.engine.codePoints})`);
  if (index.type === "string") return writer.bind(slow);
  return writer.bind(js`${isPositionIn(list, position)} ? ${list}[${position}] : ${slow}`);
}

export function isPositionIn(list: Code, position: Code): Code {
  return js`(typeof ${position} === "number" && Array.isArray(${list}) && ${position} >= 0 && ${position} < ${list}.length)`;
}
