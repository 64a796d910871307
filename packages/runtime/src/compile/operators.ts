/**
 * Operators. The common case (safe integers, bare doubles) is written out inline, and everything else is
 * left to the shared implementation, which V8 then never sees in a hot loop.
 */
import type { Span } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { add, divide, multiply, remainder, subtract } from "../values/arithmetic";
import { compare, condition } from "../values/compare";
import { toDouble } from "../values/int";
import { Float } from "../values/value";
import { arithmeticType, isArithmetic, isNumeric, type StaticType } from "./analysis/static-types";
import { lowerExpression, lowerOperands } from "./expressions";
import { allOf, type Code, js } from "./js";
import { withJoinedLength } from "./text-lengths";
import { boxed, constant, type Operand, SCRATCH, type Writer } from "./writer";

const ARITHMETIC = {
  "+": { symbol: js`+`, general: add },
  "-": { symbol: js`-`, general: subtract },
  "*": { symbol: js`*`, general: multiply },
  "/": { symbol: js`/`, general: divide },
  "%": { symbol: js`%`, general: remainder },
};

/** Loose equality compares a bigint with a double exactly, as the orderings do. */
const COMPARISONS = { "==": js`==`, "!=": js`!=`, "<": js`<`, "<=": js`<=`, ">": js`>`, ">=": js`>=` };

export function lowerUnary({ operator, operand, span }: syntax.Unary, writer: Writer): Operand {
  if (operator === "!") return writer.bind(js`!${lowerCondition(operand, writer)}`, "bool");
  return arithmetic("-", constant(0), lowerExpression(operand, writer), span, writer);
}

export function lowerBinary(node: syntax.Binary, writer: Writer): Operand {
  const { operator, span } = node;
  if (operator === "&&" || operator === "||") return lowerLogical(node, writer);
  if (operator === "??") return lowerDefault(node, writer);
  const [left, right] = lowerOperands([node.left, node.right], writer) as [Operand, Operand];
  if (isArithmetic(operator)) return arithmetic(operator, left, right, span, writer);
  if (writer.observed === node) writer.emit(js`${writer.engine.test}.compared(${boxed(left)}, ${boxed(right)});`);
  return writer.bind(comparison(operator, left, right, span, writer), writer.unit.types.of(node));
}

/** A JavaScript boolean. */
export function lowerCondition(node: syntax.Expression, writer: Writer): Code {
  const operand = lowerExpression(node, writer);
  if (operand.type === "bool") return operand.code;
  const general = writer.at(node.span, js`${condition}(${boxed(operand)})`);
  return js`(typeof ${operand.code} === "boolean" ? ${operand.code} : ${general})`;
}

function lowerLogical({ operator, left, right }: syntax.Binary, writer: Writer): Operand {
  const result = writer.result("bool");
  writer.emit(js`${result.code} = ${lowerCondition(left, writer)};`);
  writer.braces(js`if (${result.code} === ${operator === "&&"})`, () => {
    writer.emit(js`${result.code} = ${lowerCondition(right, writer)};`);
  });
  return result;
}

function lowerDefault({ left, right }: syntax.Binary, writer: Writer): Operand {
  const first = lowerExpression(left, writer);
  if (first.type !== "any") return first;
  const result = writer.result();
  writer.assign(result, first);
  writer.braces(js`if (${result.code} === null)`, () => writer.assign(result, lowerExpression(right, writer)));
  return result;
}

export function arithmetic(
  operator: syntax.ArithmeticOperator,
  a: Operand,
  b: Operand,
  span: Span,
  writer: Writer,
): Operand {
  const type = arithmeticType(operator, a.type, b.type);
  const { symbol } = ARITHMETIC[operator];
  const code =
    type === "float" ? js`${asDouble(a)} ${symbol} ${asDouble(b)}` : valueArithmetic(operator, a, b, span, writer);
  const result = writer.bind(code, type);
  return operator === "+" ? withJoinedLength(result, a, b, writer) : result;
}

/** One JavaScript expression that gives a `Value`. */
export function valueArithmetic(
  operator: syntax.ArithmeticOperator,
  a: Operand,
  b: Operand,
  span: Span,
  writer: Writer,
): Code {
  const { symbol, general } = ARITHMETIC[operator];
  const slow = writer.at(span, js`${general}(${boxed(a)}, ${boxed(b)})`);
  if (a.type === "float" || b.type === "float") {
    const [x, y] = [a, b].map(({ code, type }) => (type === "float" ? code : js`${code}.value`));
    const other = a.type === "float" ? b : a;
    return js`(${boxed(other)} instanceof ${Float} ? new ${Float}(${x} ${symbol} ${y}) : ${slow})`;
  }
  if (!mayBeSmallInt(a) || !mayBeSmallInt(b)) return slow;
  const { holds, result } = smallIntCase(operator, a.code, b.code);
  return js`(${allOf([...areSmallInts(a, b), holds])} ? ${result} : ${slow})`;
}

/** When two safe integers give a third. Adding 0 turns the -0 that JavaScript can produce into 0. */
function smallIntCase(operator: syntax.ArithmeticOperator, a: Code, b: Code): { holds: Code; result: Code } {
  if (operator === "%") return { holds: js`${a} >= 0 && ${b} > 0`, result: js`${a} % ${b}` };
  if (operator === "/") return { holds: js`${a} >= 0 && ${b} > 0 && ${a} % ${b} === 0`, result: js`${a} / ${b}` };
  const exact = operator === "*" ? js`${a} * ${b} + 0` : js`${a} ${ARITHMETIC[operator].symbol} ${b}`;
  const holds = js`(${SCRATCH} = ${exact}) <= ${Number.MAX_SAFE_INTEGER} && ${SCRATCH} >= ${Number.MIN_SAFE_INTEGER}`;
  return { holds, result: SCRATCH };
}

function comparison(operator: syntax.ComparisonOperator, a: Operand, b: Operand, span: Span, writer: Writer): Code {
  const isEquality = operator === "==" || operator === "!=";
  const direct = js`${a.code} ${COMPARISONS[operator]} ${b.code}`;
  if (isBareNumber(a.type) && isBareNumber(b.type)) return direct;
  if (isEquality && [a, b].some((operand) => operand.constant?.value === null)) return direct;
  const slow = writer.at(span, js`${compare}(${operator}, ${boxed(a)}, ${boxed(b)})`);
  const areAll = (name: Code): Code => allOf([a, b].map(({ code }) => js`typeof ${code} === ${name}`));
  if (a.type === "string" || b.type === "string")
    return isEquality ? js`(${areAll(js`"string"`)} ? ${direct} : ${slow})` : slow;
  return js`(${areAll(js`"number"`)} ? ${direct} : ${slow})`;
}

function isBareNumber(type: StaticType): boolean {
  return type === "int" || type === "float";
}

function mayBeSmallInt({ type, constant }: Operand): boolean {
  return constant ? typeof constant.value === "number" : isNumeric(type) || type === "any";
}

function areSmallInts(...operands: Operand[]): Code[] {
  return operands.filter((operand) => !operand.constant).map(({ code }) => js`typeof ${code} === "number"`);
}

function asDouble({ code, type }: Operand): Code {
  return type === "float" ? code : js`(typeof ${code} === "number" ? ${code} : ${toDouble}(${code}))`;
}
