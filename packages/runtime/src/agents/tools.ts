/** A cell's tools: how they are described to a model, and how its calls, which may be anything, are run. */
import type { Cell, Handler } from "@soma/lang";
import { attributeValues } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Engine } from "../engine/engine";
import { FatalError, raise, SomaError } from "../errors";
import { Misfit } from "../values/declared-types";
import { display, preview } from "../values/display";
import { fromJson } from "../values/json";
import { SomaMap } from "../values/map";
import type { List, Suspending } from "../values/value";
import type { ToolCall, ToolDescription } from "./model";

export interface Tool {
  readonly description: ToolDescription;
  readonly signature: syntax.Signature;
  readonly handler: Handler;
  /** With none, it is not confined. */
  readonly capabilities: readonly string[];
}

const JSON_TYPES: ReadonlyMap<string, object> = new Map([
  ["Int", { type: "integer" }],
  ["Float", { type: "number" }],
  ["Bool", { type: "boolean" }],
  ["Map", { type: "object" }],
  // Some providers refuse an array without `items`.
  ["List", { type: "array", items: {} }],
]);

export function toolsOf(cell: Cell, engine: Engine): Tool[] {
  return cell.face.flatMap((signature) => {
    if (signature.kind !== "tool") return [];
    const handler = cell.handlers.get(signature.name.text) as Handler;
    const capabilities = attributeValues(signature.settings, "capability");
    return [{ description: descriptionOf(signature, engine), signature, handler, capabilities }];
  });
}

function descriptionOf({ name, description, parameters }: syntax.Signature, { types }: Engine): ToolDescription {
  const schemaOf = (type: syntax.TypeExpression): object =>
    JSON_TYPES.get(type.name) ?? { type: types.recordOf(type) ? "object" : "string" };
  const properties = Object.fromEntries(parameters.map(({ name, type }) => [name.text, schemaOf(type)]));
  return {
    name: name.text,
    description: description ?? name.text,
    parameters: { type: "object", properties, required: Object.keys(properties) },
  };
}

/** Gives what the model is told. A bad call is the model's mistake, not the program's, so it raises nothing. */
export function* answerTo(call: ToolCall, offered: readonly Tool[], engine: Engine, depth: number): Suspending<string> {
  const { session } = engine.invocation;
  const { confinement, conversations } = session;
  try {
    const tool = offered.find(({ handler }) => handler.name === call.name) ?? noSuchTool(call, offered);
    const args = argumentsOf(call, tool, engine);
    session.conversations = new Map();
    if (tool.capabilities.length > 0) session.confinement = [...confinement, tool.capabilities];
    return display(yield* engine.attempt(tool.handler.body, args, depth + 1));
  } catch (error) {
    if (!(error instanceof SomaError) || error instanceof FatalError) throw error;
    return `tool error: ${error.message}`;
  } finally {
    Object.assign(session, { confinement, conversations });
  }
}

function noSuchTool({ name }: ToolCall, offered: readonly Tool[]): never {
  const names = offered.map(({ handler }) => handler.name).join(", ");
  return raise(
    "no_handler",
    `there is no tool '${preview(name)}'; ${names ? `use one of ${names}` : "none is offered"}`,
  );
}

function argumentsOf({ name: tool, arguments: text }: ToolCall, { signature }: Tool, engine: Engine): List {
  const given = fromJson(text.trim() || "{}", engine, { refuseReserved: true, maxDepth: 100 });
  if (!(given instanceof SomaMap)) raise("type", `the arguments of ${tool} must be a JSON object`);
  return signature.parameters.map(({ name, type }) => {
    const value = given.get(name.text);
    if (value === undefined) raise("type", `${tool}(): the argument '${name.text}' is missing`);
    const fitted = engine.types.parameter(type)(value);
    return fitted instanceof Misfit ? raise("type", `${tool}(): parameter '${name.text}' ${fitted.problem}`) : fitted;
  });
}
