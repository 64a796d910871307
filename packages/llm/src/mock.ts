/** Stand-ins for a model: `echo`, `fixed:TEXT` and `rules:FILE`. They answer with text, never with a tool call. */
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf, UnknownMockError } from "./errors";
import { elementsOf, memberOf, parseSource, type SourceNode, sourceOf } from "./json-source";
import { CHARACTERS_PER_TOKEN, estimateTokens, type ModelRequest, type Responder } from "./round";
import { type Environment, wholeNumber } from "./settings";
import { sleep } from "./wait";

interface Rule {
  readonly match?: string;
  readonly cell?: string;
  readonly reply: string;
}

export function mockResponder(mode: string, folders: readonly string[], env: Environment): Responder {
  const rules = rulesOf(mode, folders);
  return scriptedResponder((request) => {
    const prompt = promptOf(request);
    return rules.find((rule) => applies(rule, prompt, request))?.reply ?? echo(prompt, request.maxTokens);
  }, env);
}

export function scriptedResponder(replyTo: (request: ModelRequest) => string, env: Environment): Responder {
  return async (request, signal) => {
    await sleep(wholeNumber(env, "SOMA_LLM_MOCK_LATENCY_MS") ?? 0, signal);
    const text = replyTo(request);
    const replyTokens = estimateTokens(text);
    const totalTokens = Math.max(1, estimateTokens(promptOf(request)) + replyTokens);
    return { text, toolCalls: [], totalTokens, replyTokens, finishReason: "stop" };
  };
}

function promptOf({ messages }: ModelRequest): string {
  return messages.findLast(({ role }) => role === "user")?.text ?? "";
}

function applies({ match = "", cell }: Rule, prompt: string, { caller }: ModelRequest): boolean {
  return (cell === undefined || cell === caller) && prompt.includes(match);
}

function echo(prompt: string, maxTokens = Number.POSITIVE_INFINITY): string {
  const most = maxTokens * CHARACTERS_PER_TOKEN;
  return prompt.length <= most ? prompt : [...prompt].slice(0, most).join("");
}

function rulesOf(mode: string, folders: readonly string[]): Rule[] {
  if (mode === "echo") return [];
  if (mode.startsWith("fixed:")) return [{ reply: mode.slice("fixed:".length) }];
  if (mode.startsWith("rules:")) return readRules(mode.slice("rules:".length), folders);
  throw new UnknownMockError(`unknown mock mode ${JSON.stringify(mode)}: use echo, fixed:TEXT or rules:FILE`);
}

function readRules(file: string, folders: readonly string[]): Rule[] {
  const paths = [...new Set(folders.map((folder) => resolve(folder, file)))];
  const path = paths.find((each) => existsSync(each));
  if (path === undefined) throw new UnknownMockError(`no mock rules file ${file}: looked for ${paths.join(", ")}`);
  try {
    return parseRules(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UnknownMockError(`cannot use the mock rules in ${path}: ${messageOf(error)}`);
  }
}

function parseRules(text: string): Rule[] {
  const root = parseSource(text);
  const entries = elementsOf(memberOf(root, "rules") ?? root);
  if (entries === undefined) throw new Error('write a list of {"match"?, "cell"?, "reply"}, or {"rules": [...]}');
  return entries.map((entry, index) => {
    const reply = memberOf(entry, "reply");
    if (reply === undefined) throw new Error(`rule ${index + 1} needs a "reply"`);
    return {
      match: condition(entry, "match", index),
      cell: condition(entry, "cell", index),
      reply: reply.type === "String" ? reply.value : compact(sourceOf(reply, text)),
    };
  });
}

function condition(entry: SourceNode, key: string, index: number): string | undefined {
  const node = memberOf(entry, key);
  if (node === undefined || node.type === "Null") return undefined;
  if (node.type !== "String") throw new Error(`the "${key}" of rule ${index + 1} must be a string`);
  return node.value;
}

/** Drops the space between tokens. Parsing and serializing would round large integers and turn 2.0 into 2. */
function compact(json: string): string {
  return json.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1");
}
