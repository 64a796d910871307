/** One JavaScript function for each body: what happens before its first statement and after its last. */
import { type Body, type Handler, type Local, typeText } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { MAX_CALL_DEPTH, MAX_NATIVE_CALL_DEPTH } from "../engine/calling";
import { overflow } from "../engine/support";
import { raise } from "../errors";
import { type Fit, Misfit } from "../values/declared-types";
import { Float, type Value } from "../values/value";
import { declaredType, type StaticType } from "./analysis/static-types";
import { type Code, commas, js, Variable } from "./js";
import { lowerBlock } from "./statements";
import { store } from "./variables";
import { boxed, DEPTH, type Operand, type Unit, Writer } from "./writer";

/** For the declared types that one inline test settles. */
const QUICK_TESTS: Partial<Record<StaticType, (value: Code) => Code>> = {
  int: (value) => js`typeof ${value} === "number"`,
  string: (value) => js`typeof ${value} === "string"`,
  bool: (value) => js`typeof ${value} === "boolean"`,
  float: (value) => js`${value} instanceof ${Float}`,
};

export function lowerFunction(body: Body, handler: Handler | undefined, unit: Unit): Code {
  const writer = new Writer(unit, body, handler);
  const parameters = body.parameters.map(() => new Variable());
  const inputs = body.inputs.map(() => new Variable());
  const limit = handler?.annotations.has("native") ? MAX_NATIVE_CALL_DEPTH : MAX_CALL_DEPTH;
  writer.emit(js`if (${DEPTH} > ${limit}) ${overflow}();`);
  writer.spendFuel();
  receive(body.inputs, inputs, writer);
  if (handler) beginHandler(handler, parameters, writer);
  else receive(body.parameters, parameters, writer);
  if (body.kind === "test-rule") writer.observed = soleExpression(body.block);

  const result = writer.result(unit.types.of(body.block));
  lowerBlock(body.block, result, writer);
  writer.finish(result, body.block.statements.at(-1)?.span ?? body.block.span);

  const keyword = writer.suspends ? js`function*` : js`function`;
  const name = unit.functions.get(body);
  if (body.kind !== "lambda")
    return js`${keyword} ${name}(${commas([DEPTH, ...parameters, ...inputs])}) {\n${writer.code}\n}`;
  // The captured values are copied into the lambda's variables afresh on each call.
  return js`function ${name}(${commas(inputs)}) { return ${keyword} (${commas([DEPTH, ...parameters])}) {\n${writer.code}\n}; }`;
}

/** A captured variable arrives as its owner holds it, which may be a bare double. */
function receive(locals: readonly Local[], variables: readonly Variable[], writer: Writer): void {
  for (const [index, local] of locals.entries()) {
    const type = local.captures ? writer.unit.types.ofLocal(local.captures) : "any";
    store(local, { code: variables[index] as Variable, type }, writer);
  }
}

function beginHandler(handler: Handler, variables: readonly Variable[], writer: Writer): void {
  const { checkedValues, test, types } = writer.engine;
  for (const [index, { name, type }] of handler.syntax.parameters.entries()) {
    const fit = enforced(
      checkedValues.parameter(type),
      (misfit) => `${handler.name}(): parameter '${name.text}' ${misfit.problem}`,
    );
    const given: Operand = { code: variables[index] as Variable, type: "any" };
    const argument = checked(given, type, (value) => writer.charged(js`${fit}(${value})`));
    store(handler.body.parameters[index] as Local, writer.bindValue(argument, declaredType(type.name)), writer);
  }
  const { returns } = handler;
  if (returns && handler.name !== "request") {
    const declares = `${handler.name}(): the face declares -> ${typeText(returns)}`;
    const fit = enforced(types.result(returns), (misfit) => `${declares}, so the result ${misfit.problem}`);
    writer.finish = (result, span) =>
      writer.emit(js`return ${checked(result, returns, (value) => writer.at(span, js`${fit}(${value})`))};`);
  }
  const standIn = test?.standIn(handler);
  if (!standIn) return;
  const scripted = writer.bind(js`${standIn}()`);
  writer.braces(js`if (${scripted.code} !== undefined)`, () => writer.finish(scripted, handler.syntax.name.span));
}

function checked(operand: Operand, type: syntax.TypeExpression, check: (value: Code) => Code): Code {
  const value = boxed(operand);
  const wanted = declaredType(type.name);
  if (wanted !== "any" && operand.type === wanted) return value;
  const quickTest = QUICK_TESTS[wanted];
  return quickTest ? js`(${quickTest(value)} ? ${value} : ${check(value)})` : check(value);
}

function enforced(fit: Fit, describe: (misfit: Misfit) => string): (value: Value) => Value {
  return (value) => {
    const fitted = fit(value);
    return fitted instanceof Misfit ? raise("type", describe(fitted)) : fitted;
  };
}

function soleExpression({ statements: [first] }: syntax.Block): syntax.Expression | undefined {
  return first?.kind === "expression" ? first.expression : undefined;
}
