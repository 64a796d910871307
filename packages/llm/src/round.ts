/** A round, which is one request to a model and its reply, and how its size is estimated. */

export interface Model {
  readonly name: string;
  /** The mock mode, when no provider is asked. */
  readonly mock: string | undefined;
  /** One round. Rejects with a `ModelError`, or with the reason of the request's signal. */
  ask(request: ModelRequest): Promise<ModelReply>;
  /** A mock with this model's limits, whose text comes from the caller. What `replyTo` throws rejects the round. */
  scripted(replyTo: (request: ModelRequest) => string): Model;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly Tool[];
  /** When undefined, a provider is sent 2048 and an echo is not cut. */
  readonly maxTokens: number | undefined;
  /** Asks for one JSON object. The reply is not checked. */
  readonly json: boolean;
  /** Milliseconds for the whole round, waits and retries included; else `SOMA_LLM_TIMEOUT_MS`, else a minute. */
  readonly timeout: number | undefined;
  /** Matched by a mock rule's `cell`. */
  readonly caller?: string;
  readonly signal?: AbortSignal;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
}

export type Message =
  | { readonly role: "user"; readonly text: string }
  | { readonly role: "assistant"; readonly text: string; readonly toolCalls: readonly ToolCall[] }
  | { readonly role: "tool"; readonly callId: string; readonly name: string; readonly text: string };

export interface ToolCall {
  readonly id: string;
  /** Not always one of the tools that were offered. */
  readonly name: string;
  /** As the model wrote them, so large integers are exact, and the text may not be JSON at all. */
  readonly arguments: string;
}

export interface ModelReply {
  readonly text: string;
  readonly toolCalls: readonly ToolCall[];
  /** The provider's counts; undefined where it gave none that is positive. */
  readonly totalTokens: number | undefined;
  readonly replyTokens: number | undefined;
  /** `stop`, `length`, `tool_calls`, `content_filter`, or a word of the provider's own. */
  readonly finishReason: string;
}

/** Makes one attempt at a round. */
export type Responder = (request: ModelRequest, signal: AbortSignal) => Promise<ModelReply>;

export const DEFAULT_MAX_TOKENS = 2048;
export const CHARACTERS_PER_TOKEN = 4;

export function estimateTokens(text: string): number {
  let characters = 0;
  for (const _ of text) characters++;
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}

/** What a round counts for against `tpm`: all that is sent, and the longest reply that is allowed. */
export function estimateRound({ system, messages, tools, maxTokens }: ModelRequest): number {
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.toolCalls : []));
  const sent = [
    system,
    ...messages.map(({ text }) => text),
    ...calls.map((call) => call.name + call.arguments),
    ...tools.map((tool) => JSON.stringify(tool)),
  ];
  return estimateTokens(sent.join("")) + (maxTokens ?? DEFAULT_MAX_TOKENS);
}
