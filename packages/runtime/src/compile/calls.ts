/** Calls of handlers, lambdas, variants and value methods. Builtins are in builtin-calls.ts. */
import type { CallSite, CallTarget, Handler, Span } from "@soma/lang";
import { acceptsArguments, outermostBody } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { completeArguments, countMismatch } from "../engine/calling";
import { RuleCall } from "../engine/rule-call";
import { refuseValue, valueMethod } from "../engine/support";
import { SomaMap } from "../values/map";
import { Lambda } from "../values/value";
import { callBuiltin } from "./builtin-calls";
import { listOf, lowerOperands, snapshot } from "./expressions";
import { argumentList, type Code, commas, js } from "./js";
import { noteRoute } from "./rules";
import { measure, withJoinedLength } from "./text-lengths";
import { operandOf } from "./variables";
import { boxed, constant, DEPTH, type Operand, UNIT, type Writer } from "./writer";

export function lowerCall(node: syntax.Call, writer: Writer): Operand {
  const site = writer.engine.program.calls.get(node) as CallSite;
  // The variable is to the left of its arguments, which may assign it.
  const callee = site.target.kind === "local" ? snapshot(operandOf(site.target.local, writer), writer) : undefined;
  return makeCall(site, lowerOperands(site.arguments, writer), writer, callee);
}

export function makeCall(site: CallSite, args: readonly Operand[], writer: Writer, callee?: Operand): Operand {
  noteRoute(site, writer);
  const call = callee ? callVariable(boxed(callee), site, args, writer) : callTarget(site.target, site, args, writer);
  const result = writer.bindValue(call, writer.unit.types.of(site.node));
  const [a, b] = args;
  return a && b && writer.unit.facts.builtinOf(site) === "concat" ? withJoinedLength(result, a, b, writer) : result;
}

/** Gives code for the `Value`, to be evaluated at once and once. */
function callTarget(target: CallTarget, site: CallSite, args: readonly Operand[], writer: Writer): Code {
  const { span } = site.node;
  switch (target.kind) {
    case "handler":
      return callHandler(target.handler, args, span, writer);
    case "builtin":
      return callBuiltin(target.builtin, site, args, writer);
    case "variant":
      return writer.at(span, js`${writer.engine.types}.construct(${target.variant}, ${listOf(args, writer).code})`);
    case "local":
      // The variable holds no lambda.
      return target.otherwise
        ? callTarget(target.otherwise, site, args, writer)
        : writer.raising(span, "undefined_function", `undefined function: ${site.node.name.text}`);
    case "value-method":
      return callValueMethod(target, site, args, writer);
  }
}

function callHandler(handler: Handler, args: readonly Operand[], span: Span, writer: Writer): Code {
  if (!acceptsArguments(handler, args.length)) {
    return writer.at(span, js`${completeArguments}(${handler}, [${commas(args.map(boxed))}])`);
  }
  const all = handler.syntax.parameters.map((_, index) => boxed(args[index] ?? constant(new SomaMap())));
  const call = js`${writer.unit.functions.get(handler.body)}(${DEPTH} + 1, ${argumentList(all)})`;
  const suspends = writer.engine.program.effects.get(handler.body)?.suspends;
  return asOwnTransaction(js`${handler}`, () => writer.callAt(span, suspends ? js`yield* ${call}` : call), writer);
}

/** Wraps the call of a handler, if a test rule makes it. */
export function asOwnTransaction(handler: Code, writeCall: () => Code, writer: Writer): Code {
  if (outermostBody(writer.body).kind !== "test-rule") return writeCall();
  const result = writer.result().code;
  const call = writer.bind(js`new ${RuleCall}(${writer.engine}, ${handler})`).code;
  writer.braces(js`try`, () => writer.emit(js`${result} = ${writeCall()}; ${call}.succeed();`));
  writer.emit(js`catch (error) { ${call}.fail(); throw error; }`);
  if (writer.suspends && writer.engine.hordes.areUsed) writer.emit(js`yield* ${call}.awaitHordes();`);
  return result;
}

/** Calls a function whose suspending is known only when it runs. */
export function callMaybeSuspending(call: Code, suspends: Code, span: Span, writer: Writer): Code {
  return writer.callAt(span, writer.suspends ? js`(${suspends} ? yield* ${call} : ${call})` : call);
}

function callVariable(variable: Code, site: CallSite, args: readonly Operand[], writer: Writer): Code {
  const { name, span } = site.node;
  const result = writer.result().code;
  writer.braces(js`if (${variable} instanceof ${Lambda})`, () => {
    const [argument = UNIT] = args;
    if (args.length !== 1)
      writer.emit(js`${writer.raising(span, "type", countMismatch(name.text, 1, 1, args.length))};`);
    // Only a guard can be handed a lambda that suspends without being able to suspend itself.
    if (!writer.suspends) writer.emit(js`if (${variable}.suspends) ${writer.engine}.callable(${variable});`);
    const call = js`${variable}.code(${DEPTH} + 1, ${boxed(argument)})`;
    writer.emit(js`${result} = ${callMaybeSuspending(call, js`${variable}.suspends`, span, writer)};`);
  });
  writer.braces(js`else`, () => writer.emit(js`${result} = ${callTarget(site.target, site, args, writer)};`));
  return result;
}

function callValueMethod(
  { method, otherwise }: CallTarget & { kind: "value-method" },
  site: CallSite,
  args: readonly Operand[],
  writer: Writer,
): Code {
  const [receiver, key] = args.map(boxed);
  const result = writer.result().code;
  const call = js`${valueMethod}(${method}, ${receiver}, ${key}, ${writer.engine.codePoints})`;
  writer.emit(js`${result} = ${method === "length" && args[0] ? measure(args[0], call, writer) : call};`);
  writer.braces(js`if (${result} === undefined)`, () => {
    const missing = (): Code =>
      writer.at(site.node.span, js`${refuseValue}(${`there is no method '${method}' on`}, ${receiver})`);
    writer.emit(js`${result} = ${otherwise ? callTarget(otherwise, site, args, writer) : missing()};`);
  });
  return result;
}

export function lowerEmit(node: syntax.Emit, writer: Writer): void {
  const args = lowerOperands(node.arguments, writer);
  const announce = js`${writer.engine.events}.emit(${node.event.text}, [${commas(args.map(boxed))}])`;
  writer.emit(js`${writer.at(node.span, announce)};`);
  for (const listener of writer.engine.program.emits.get(node)?.listeners ?? []) {
    writer.emit(js`${callHandler(listener, args, node.span, writer)};`);
  }
}
