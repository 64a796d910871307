/**
 * One attempt against a real provider. It calls the AI SDK's providers directly, below `generateText`, which would
 * parse tool arguments, refuse unknown tools and retry on its own.
 */
import type { LanguageModelV3FinishReason, LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import type { Endpoint } from "../endpoint";
import { BusyError, ModelError } from "../errors";
import type { ModelReply, ModelRequest } from "../round";
import { ANTHROPIC } from "./anthropic";
import { CHAT } from "./chat";
import type { WireFormat } from "./format";
import { post, quote, withoutKey } from "./http";
import { callOptions, Placeholders } from "./prompt";

/** A shorter key is a stand-in such as "ollama", and hiding it would spoil honest replies. */
const SHORTEST_SECRET = 12;

export async function exchange(
  request: ModelRequest,
  endpoint: Endpoint,
  send: typeof fetch,
  signal: AbortSignal,
): Promise<ModelReply> {
  const { key, url } = endpoint;
  const format = endpoint.format === "anthropic" ? ANTHROPIC : CHAT;
  const placeholders = new Placeholders();
  let received = "";

  const model = format.open(endpoint, async (_, init) => {
    const headers = Object.fromEntries(new Headers(init?.headers));
    delete headers["x-api-key"];
    received = await post(endpoint, send, {
      headers: key === undefined ? headers : { ...headers, ...format.authorize(key) },
      body: placeholders.fill(String(init?.body), format),
      signal,
    });
    return new Response(format.prepareReply(received));
  });

  try {
    const secret = key !== undefined && key.length >= SHORTEST_SECRET ? key : undefined;
    return replyOf(await model.doGenerate(callOptions(request, placeholders)), format, secret);
  } catch (error) {
    if (error instanceof ModelError || error instanceof BusyError) throw error;
    throw new ModelError(`${url.host} did not answer with a model's reply: ${quote(received, endpoint)}`);
  }
}

function replyOf(result: LanguageModelV3GenerateResult, format: WireFormat, secret: string | undefined): ModelReply {
  const hide = (text: string): string => withoutKey(text, secret);
  const usage = format.usage(result.usage);
  return {
    text: hide(result.content.map((part) => (part.type === "text" ? part.text : "")).join("")),
    toolCalls: result.content
      .filter((part) => part.type === "tool-call")
      .map(({ toolCallId, toolName, input }) => ({
        id: hide(toolCallId),
        name: hide(toolName),
        arguments: hide(format.readArguments(input)),
      })),
    totalTokens: tokenCount(usage.total),
    replyTokens: tokenCount(usage.reply),
    finishReason: hide(finishReasonOf(result.finishReason)),
  };
}

function tokenCount(reported: unknown): number | undefined {
  if (typeof reported !== "number" || reported <= 0) return undefined;
  return Math.min(Math.ceil(reported), Number.MAX_SAFE_INTEGER);
}

function finishReasonOf({ unified, raw }: LanguageModelV3FinishReason): string {
  return unified === "other" ? (raw ?? "stop") : unified.replace("-", "_");
}
