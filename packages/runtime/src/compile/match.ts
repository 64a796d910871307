/** `match`: each pattern becomes one JavaScript condition that binds its variables as it goes. */
import type { Local } from "@soma/lang";
import { namesBoundBy } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { refuseValue } from "../engine/support";
import { equal } from "../values/compare";
import { SomaMap } from "../values/map";
import { Float, Variant } from "../values/value";
import { matchesOnlyVariants } from "./analysis/static-types";
import { lowerExpression, valueOfLiteral } from "./expressions";
import { allOf, anyOf, type Code, js, Variable } from "./js";
import { lowerCondition } from "./operators";
import { lowerBlock } from "./statements";
import { boxed, type Operand, UNIT, type Writer } from "./writer";

export function lowerMatch(node: syntax.Match, result: Operand | undefined, writer: Writer): void {
  const subject = writer.bind(boxed(lowerExpression(node.subject, writer))).code;
  const done = new Variable();
  writer.braces(js`${done}:`, () => {
    for (const arm of node.arms) writer.braces(js``, () => lowerArm(arm, subject, result, done, writer));
    const isError = matchesOnlyVariants(node) ? js`true` : js`${subject} instanceof ${Variant}`;
    writer.emit(
      js`if (${isError}) ${writer.at(node.subject.span, js`${refuseValue}(${"no arm matches"}, ${subject})`)};`,
    );
    if (result?.type === "any") writer.assign(result, UNIT);
  });
}

function lowerArm(arm: syntax.Arm, subject: Code, result: Operand | undefined, done: Variable, writer: Writer): void {
  const locals = arm.patterns.flatMap(namesBoundBy).flatMap((name) => writer.engine.program.locals.get(name) ?? []);
  // An alternative must not see what an earlier one, or an earlier run of this arm, had bound.
  const unset = [...new Set(locals)]
    .filter(({ mayBeUnset }) => mayBeUnset)
    .map((local) => bind(local, js`undefined`, writer));
  const matches = anyOf(arm.patterns.map((pattern) => allOf([...unset, test(pattern, subject, writer)])));
  writer.braces(js`if (${matches})`, () => {
    writer.braces(js`if (${arm.guard ? lowerCondition(arm.guard, writer) : true})`, () => {
      lowerBlock(arm.body, result, writer);
      writer.emit(js`break ${done};`);
    });
  });
}

function test(pattern: syntax.Pattern, value: Code, writer: Writer): Code {
  const bindName = (name: syntax.Identifier, bound: Code): Code =>
    bind(writer.engine.program.locals.get(name) as Local, bound, writer);
  switch (pattern.kind) {
    case "wildcard":
      return js`true`;
    case "binding":
      return bindName(pattern.name, value);
    case "literal":
      return testLiteral(pattern.literal, value);
    case "range":
      return js`${isBetween}(${value}, ${pattern.low}, ${pattern.high})`;
    case "prefix": {
      const { prefix, rest } = pattern;
      const startsWith = js`typeof ${value} === "string" && ${value}.startsWith(${prefix})`;
      return allOf([startsWith, bindName(rest, js`${value}.slice(${prefix.length})`)]);
    }
    case "map":
      return allOf([js`${value} instanceof ${SomaMap}`, ...testFields(pattern.fields, value, writer)]);
    case "variant":
      return testVariant(pattern, value, writer);
  }
}

/** An Int matches an equal Float, and the other way round. */
function testLiteral(literal: syntax.Literal, value: Code): Code {
  const expected = valueOfLiteral(literal);
  if (literal.kind === "float") return js`${equal}(${value}, ${expected})`;
  const identical = js`${value} === ${expected}`;
  return literal.kind === "int"
    ? anyOf([identical, js`${value} instanceof ${Float} && ${equal}(${value}, ${expected})`])
    : identical;
}

function testVariant({ name, payload }: syntax.VariantPattern, value: Code, writer: Writer): Code {
  const variant = writer.engine.program.variants.get(name.text);
  const tests = [js`${value} instanceof ${Variant} && ${value}.definition === ${variant}`];
  if (payload.shape === "named") return allOf([...tests, ...testFields(payload.fields, js`${value}.payload`, writer)]);
  const items = payload.shape === "tuple" ? payload.items : [];
  return allOf([...tests, ...items.map((item, index) => testPart(item, js`${value}.payload[${index}]`, writer))]);
}

function testFields(fields: readonly syntax.FieldPattern[], map: Code, writer: Writer): Code[] {
  return fields.map(({ name, pattern }) => testPart(pattern, js`${map}.get(${name.text})`, writer));
}

function testPart(pattern: syntax.Pattern, read: Code, writer: Writer): Code {
  const part = writer.result().code;
  return allOf([js`(${part} = ${read}) !== undefined`, test(pattern, part, writer)]);
}

function bind(local: Local, bound: Code, writer: Writer): Code {
  const { value, owned } = writer.registersOf(local);
  return js`(${value} = ${bound}, ${owned ? js`${owned} = false, ` : js``}true)`;
}

function isBetween(value: unknown, low: bigint, high: bigint): boolean {
  const number = value instanceof Float ? value.value : value;
  return (typeof number === "number" || typeof number === "bigint") && number >= low && number <= high;
}
