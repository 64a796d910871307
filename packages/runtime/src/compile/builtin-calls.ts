/** Calls of builtins: which implementation runs, and the few that are written out inline. */
import type { Builtin, CallSite, TransitionSite } from "@soma/lang";
import { lambdaArgumentOf, outermostBody, takesArguments } from "@soma/lang/internal";
import { agentBuiltin } from "../agents/builtins";
import { completeArguments, countMismatch } from "../engine/calling";
import { stateBuiltin } from "../engine/state-builtins";
import { asOwnTransaction, callMaybeSuspending } from "./calls";
import { listOf, mapOf } from "./expressions";
import { argumentList, type Code, commas, js } from "./js";
import { readMachine } from "./rules";
import { measure } from "./text-lengths";
import { operandOf } from "./variables";
import { boxed, DEPTH, type Operand, type Writer } from "./writer";

export function callBuiltin(builtin: Builtin, site: CallSite, args: readonly Operand[], writer: Writer): Code {
  const { name, minArguments, maxArguments } = builtin;
  const { span } = site.node;
  if (!takesArguments(builtin, args.length)) {
    return writer.raising(span, "type", countMismatch(name, minArguments, maxArguments, args.length));
  }
  const machine = writer.engine.program.machineReads.get(site.node);
  if (machine) return readMachine(machine, site, args, writer);
  // What is inside it already reads the past.
  if (name === "old") return boxed(args[0] as Operand);
  const standIn = outermostBody(site.body).kind === "rule" ? undefined : writer.engine.test?.standIn(builtin);
  if (!standIn) return callReal(builtin, site, args, writer);
  const result = writer.result().code;
  writer.emit(js`${result} = ${writer.at(span, js`${standIn}()`)};`);
  writer.braces(js`if (${result} === undefined)`, () =>
    writer.emit(js`${result} = ${callReal(builtin, site, args, writer)};`),
  );
  return result;
}

function callReal(builtin: Builtin, site: CallSite, args: readonly Operand[], writer: Writer): Code {
  const { engine } = writer;
  const { name } = builtin;
  if (site.transition) return callTransition(site.transition, site, args, writer);
  if (name === "delegate") return callDelegate(site, args, writer);
  const inline = name === "list" ? listOf(args, writer).code : name === "map" ? mapWithKnownKeys(args) : undefined;
  if (inline) return inline;

  const ofAgents = agentBuiltin(name, site, engine);
  if (ofAgents) {
    const call = js`${ofAgents}(${DEPTH}, ${argumentList(args.map(boxed))})`;
    return writer.at(site.node.span, builtin.effects.includes("waits") ? js`yield* ${call}` : call);
  }
  if (builtin.effects.includes("calls-lambda")) writer.emit(js`${engine.meter}.depth = ${DEPTH};`);
  const suspending = suspends(builtin, site, writer) ? engine.builtins.suspending[name] : undefined;
  const implementation = suspending ?? engine.builtins.plain[name] ?? stateBuiltin(name, site.body.cell, engine);
  const call = js`${implementation}(${argumentList(args.map(boxed))})`;
  const general = writer.at(site.node.span, suspending ? js`yield* ${call}` : call);
  const [first] = args;
  if (name !== "len" || !first) return general;
  return js`(Array.isArray(${first.code}) ? ${first.code}.length : ${measure(first, general, writer)})`;
}

function suspends(builtin: Builtin, site: CallSite, { engine, suspends: maySuspend }: Writer): boolean {
  const lambda = lambdaArgumentOf(site);
  if (!lambda) return builtin.effects.includes("waits");
  const body = lambda.kind === "lambda" ? engine.program.lambdas.get(lambda) : undefined;
  return maySuspend && (!body || engine.program.effects.get(body)?.suspends === true);
}

function mapWithKnownKeys(args: readonly Operand[]): Code | undefined {
  const keys = args.filter((_, index) => index % 2 === 0).map((key) => key.constant?.value);
  if (args.length % 2 === 1 || !keys.every((key) => typeof key === "string")) return undefined;
  return mapOf(
    keys,
    args.filter((_, index) => index % 2 === 1),
  );
}

function callTransition(
  { machine, guardInputs }: TransitionSite,
  site: CallSite,
  args: readonly Operand[],
  writer: Writer,
): Code {
  const [id, ...states] = args.map(boxed);
  const from = states.length === 2 ? states[0] : undefined;
  const variables = [...guardInputs].map(([name, local]) => js`[${name}, ${boxed(operandOf(local, writer))}]`);
  const instances = writer.engine.state.machine(machine);
  return writer.at(
    site.node.span,
    js`${instances}.transition(${id}, ${from}, ${states.at(-1)}, [${commas(variables)}])`,
  );
}

function callDelegate({ node, body }: CallSite, args: readonly Operand[], writer: Writer): Code {
  const { engine } = writer;
  const [cell, name, ...rest] = args.map(boxed);
  const handler = writer.bind(writer.at(node.span, js`${engine}.findHandler(${body.cell}, ${cell}, ${name})`)).code;
  const callee = writer.bind(js`${engine}.codeOf(${handler}.body)`).code;
  const call = js`${callee}.run(${DEPTH} + 1, ...${completeArguments}(${handler}, [${commas(rest)}]))`;
  return asOwnTransaction(handler, () => callMaybeSuspending(call, js`${callee}.suspends`, node.span, writer), writer);
}
