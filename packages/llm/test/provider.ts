/**
 * A model provider on loopback that speaks OpenAI's and Anthropic's wire formats, scripted per request. Like the real
 * ones, it answers 400 to a request that breaks their rules. It closes when the test that started it ends.
 */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Format = "openai" | "anthropic";
export const FORMATS: Format[] = ["openai", "anthropic"];

export interface Completion {
  text?: string;
  /** Arguments given as a string are sent as they are. */
  calls?: { name: string; arguments: string | object; id?: string }[];
  /** 10 and 5 by default; null leaves usage out. */
  usage?: { prompt: number; reply: number } | null;
}

export type Answer =
  /** A reply of that text. */
  | string
  | Completion
  /** An error in the provider's format, or any `body` at all. */
  | { status: number; message?: string; body?: string; headers?: Record<string, string> }
  /** No reply; half a reply; a body without end; a closed socket. */
  | { fault: "stall" | "stall-in-body" | "endless" | "hang-up" };

/** A function may wait before it answers, so that a test can act while a round is open. */
export type Step = Answer | ((request: Received) => Answer | Promise<Answer>);

export interface Received {
  format: Format;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever JSON was sent.
  body: any;
  /** The rest reads the same in both formats. */
  key: string | undefined;
  system: string;
  /** The last thing that the user said. */
  prompt: string;
  /** The names of the tools on offer. */
  tools: string[];
  toolResults: string[];
}

export interface Provider {
  url(format?: Format): string;
  settings(format?: Format): { provider: Format; model: string; url: string };
  /** The lines of a model table in soma.toml. */
  toml(format?: Format): string;
  requests: Received[];
  /** Adds steps to the script. */
  script(...steps: Step[]): void;
  /** Resolves once that many requests have come in all. */
  received(count: number): Promise<void>;
  close(): Promise<void>;
}

const PATHS = { openai: "/v1/chat/completions", anthropic: "/v1/messages" };

/** Each request takes the next step, and `otherwise` when there is none left. */
export async function startProvider(
  steps: Step[] = [],
  otherwise: Step = { status: 400, message: "the test's script has run out" },
): Promise<Provider> {
  const script = [...steps];
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const request = describe(incoming.url ?? "", incoming.headers, raw);
    const number = requests.push(request);
    server.emit("recorded");
    const message = violation(request);
    const step = message ? { status: 400, message } : (script.shift() ?? otherwise);
    send(response, typeof step === "function" ? await step(request) : step, request.format, number);
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const provider: Provider = {
    url: (format = "openai") => origin + PATHS[format],
    settings: (format = "openai") => ({ provider: format, model: "test-model", url: provider.url(format) }),
    toml: (format) =>
      Object.entries(provider.settings(format))
        .map(([key, value]) => `${key} = "${value}"\n`)
        .join(""),
    requests,
    script: (...more) => void script.push(...more),
    async received(count) {
      while (requests.length < count) await once(server, "recorded");
    },
    close: () => new Promise((closed) => server.close(() => closed()).closeAllConnections()),
  };
  onTestFinished(provider.close);
  return provider;
}

function describe(path: string, headers: IncomingHttpHeaders, raw: string): Received {
  const body = JSON.parse(raw);
  const anthropic = path.startsWith(PATHS.anthropic);
  const said = (role) => body.messages.filter((each) => each.role === role).flatMap((each) => blocks(each.content));
  const texts = (parts) => parts.filter(({ type }) => type === "text").map(({ text }) => text);
  const results = said("user").filter(({ type }) => type === "tool_result");
  return {
    format: anthropic ? "anthropic" : "openai",
    path,
    headers,
    raw,
    body,
    key: anthropic ? headers["x-api-key"]?.toString() : headers.authorization?.replace(/^Bearer /, ""),
    system: texts(anthropic ? blocks(body.system) : said("system")).join("\n"),
    prompt: texts(said("user")).at(-1) ?? "",
    tools: (body.tools ?? []).map((tool) => (anthropic ? tool.name : tool.function.name)),
    toolResults: texts(anthropic ? results.flatMap(({ content }) => blocks(content)) : said("tool")),
  };
}

function blocks(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

/** The rules of the real APIs that a client is most likely to break. */
function violation({ format, headers, body }: Received): string | undefined {
  const parts = body.messages.flatMap((message) => [
    message,
    ...blocks(message.content),
    ...(message.tool_calls ?? []),
  ]);
  const calls = parts.filter(({ type }) => type === "tool_use" || type === "function").map(({ id }) => id);
  const answered = parts.flatMap((part) => part.tool_use_id ?? part.tool_call_id ?? []);
  if (calls.join() !== answered.join()) return "each tool call needs exactly one result";
  if (!body.model || !(body.max_tokens >= 1)) return "model and max_tokens are required";
  if (body.tools?.length === 0) return "tools must not be empty";
  if (format === "openai") {
    const unasked = body.response_format && !/json/i.test(JSON.stringify(body.messages));
    return unasked ? "messages must mention JSON to use json_object" : undefined;
  }
  if (headers["anthropic-version"] !== "2023-06-01") return "anthropic-version is required";
  if (parts.some(({ type, text }) => type === "text" && text.trim() === "")) return "a text block is blank";
  const inputs = parts.filter(({ type }) => type === "tool_use").map(({ input }) => JSON.stringify(input));
  return inputs.every((input) => input?.startsWith("{")) ? undefined : "a tool's input must be an object";
}

function send(response: ServerResponse, scripted: Answer, format: Format, number: number): void {
  const answer = typeof scripted === "string" ? { text: scripted } : scripted;
  response.setHeader("content-type", "application/json");
  if ("fault" in answer) {
    misbehave(response, answer.fault);
  } else if ("status" in answer) {
    const error = { type: "api_error", message: answer.message ?? "scripted failure" };
    const body = JSON.stringify(format === "anthropic" ? { type: "error", error } : { error });
    response.writeHead(answer.status, answer.headers).end(answer.body ?? body);
  } else {
    const { text, calls = [], usage = { prompt: 10, reply: 5 } } = answer;
    const written = calls.map(({ id, name, arguments: given }, index) => ({
      id: id ?? `call_${number}_${index}`,
      name,
      arguments: typeof given === "string" ? given : JSON.stringify(given),
    }));
    response.end((format === "anthropic" ? anthropicMessage : chatCompletion)(text, written, usage));
  }
}

function misbehave(response: ServerResponse, fault: string): void {
  const flood = () => response.write(" ".repeat(2 ** 20), (error) => error || flood());
  if (fault === "hang-up") response.destroy();
  if (fault === "stall-in-body") response.write('{"id":');
  if (fault === "endless") flood();
}

function chatCompletion(text, calls, usage): string {
  const tool_calls = calls.map(({ id, ...call }) => ({ id, type: "function", function: call }));
  const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls }) };
  return JSON.stringify({
    id: "chatcmpl-test",
    object: "chat.completion",
    created: 1,
    model: "test-model",
    choices: [{ index: 0, message, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
    ...(usage && {
      usage: { prompt_tokens: usage.prompt, completion_tokens: usage.reply, total_tokens: usage.prompt + usage.reply },
    }),
  });
}

/** Written by hand around the arguments, so that large integers reach the wire exactly. */
function anthropicMessage(text, calls, usage): string {
  const withMember = (object, member) => `${JSON.stringify(object).slice(0, -1)},${member}}`;
  const content = [
    ...(text ? [JSON.stringify({ type: "text", text })] : []),
    ...calls.map((call) => withMember({ type: "tool_use", id: call.id, name: call.name }, `"input":${call.arguments}`)),
  ];
  const message = {
    id: "msg_test",
    type: "message",
    role: "assistant",
    model: "test-model",
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    ...(usage && { usage: { input_tokens: usage.prompt, output_tokens: usage.reply } }),
  };
  return withMember(message, `"content":[${content.join()}]`);
}
