/** `for` and `while`. */
import type { Local } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { checkRange, exceedLoopBound, itemsOf, lengthOfRange } from "../engine/support";
import { lowerExpression, lowerOperands, snapshot } from "./expressions";
import { type Code, js, Variable } from "./js";
import { lowerCondition, valueArithmetic } from "./operators";
import { lowerBlock } from "./statements";
import { store } from "./variables";
import { boxed, constant, type Operand, UNIT, type Writer } from "./writer";

/** A JavaScript loop head, and what it walks. */
interface Walk {
  readonly head: Code;
  readonly item: Operand;
  readonly count: Code;
}

export function lowerFor(node: syntax.For, result: Operand | undefined, writer: Writer): void {
  const range = writer.unit.facts.rangeOf(node.source);
  const { head, item, count } = range ? walkRange(range, node, writer) : walkItems(node, writer);
  checkBound(node, count, writer);
  if (result) writer.assign(result, UNIT);
  const label = new Variable();
  writer.braces(js`${label}: for (${head})`, () => {
    writer.spendFuel();
    store(writer.engine.program.locals.get(node.variable) as Local, item, writer);
    // An iteration that `break` or `continue` cuts short gives no value.
    const value = result && writer.result();
    lowerLoopBody(node.body, label, value, writer);
    if (result && value) writer.assign(result, value);
  });
}

function walkItems({ source }: syntax.For, writer: Writer): Walk {
  const items = writer.bind(writer.at(source.span, js`${itemsOf}(${boxed(lowerExpression(source, writer))})`)).code;
  const index = new Variable();
  return {
    head: js`let ${index} = 0; ${index} < ${items}.length; ${index}++`,
    item: { code: js`${items}[${index}]`, type: "any" },
    count: js`${items}.length`,
  };
}

function walkRange(args: readonly syntax.Expression[], { source }: syntax.For, writer: Writer): Walk {
  const bounds = lowerOperands(args, writer).map((bound) => snapshot(bound, writer));
  const [from, to, step = constant(1)] = bounds as [Operand, Operand, Operand?];
  if (bounds.length > 2 || bounds.some(({ type }) => type !== "int")) {
    writer.emit(js`${writer.at(source.span, js`${checkRange}(${boxed(from)}, ${boxed(to)}, ${boxed(step)})`)};`);
  }
  const item: Operand = { code: new Variable(), type: "int" };
  const goesOn = js`${step.code} > 0 ? ${item.code} < ${to.code} : ${item.code} > ${to.code}`;
  return {
    head: js`let ${item.code} = ${from.code}; ${goesOn}; ${item.code} = ${valueArithmetic("+", item, step, source.span, writer)}`,
    item,
    count: js`${lengthOfRange}(${from.code}, ${to.code}, ${step.code})`,
  };
}

export function lowerWhile(node: syntax.While, writer: Writer): void {
  const [label, started] = [new Variable(), new Variable()];
  writer.braces(js`${label}: for (let ${started} = 0; ; )`, () => {
    writer.spendFuel();
    writer.emit(js`if (!${lowerCondition(node.condition, writer)}) break;`);
    checkBound(node, js`++${started}`, writer);
    lowerLoopBody(node.body, label, undefined, writer);
  });
}

function checkBound({ bound, span }: syntax.For | syntax.While, count: Code, writer: Writer): void {
  if (bound !== undefined)
    writer.emit(js`if (${count} > ${Number(bound)}) ${writer.at(span, js`${exceedLoopBound}(${bound})`)};`);
}

function lowerLoopBody(body: syntax.Block, label: Variable, result: Operand | undefined, writer: Writer): void {
  writer.loops.push(label);
  lowerBlock(body, result, writer);
  writer.loops.pop();
}
