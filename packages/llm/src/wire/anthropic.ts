/** Anthropic's Messages format, in which a tool call's arguments are a JSON object and not a text. */
import { createAnthropic } from "@ai-sdk/anthropic";
import { elementsOf, isObject, memberOf, parseObject, parseSource, sourceOf } from "../json-source";
import type { WireFormat } from "./format";

export const ANTHROPIC: WireFormat = {
  // Left without a key or an address, the SDK would look for them in `process.env`.
  open: ({ url, model }, send) => createAnthropic({ baseURL: url.origin, apiKey: "unsent", fetch: send })(model),
  authorize: (key) => ({ "x-api-key": key }),
  writeArguments: (text) => text,
  prepareReply,
  readArguments: (input) => String(JSON.parse(input)),
  usage({ inputTokens: { noCache: sent = 0 }, outputTokens: { total: reply = 0 } }) {
    return { total: sent > 0 && reply > 0 ? sent + reply : undefined, reply };
  },
};

/** The SDK insists on usage, and would round large integers in arguments, so those cross it as text. */
function prepareReply(body: string): string {
  const reply = parseObject(body);
  if (!Array.isArray(reply?.content)) return body;
  const sources = reply.content.some(isToolUse) ? elementsOf(memberOf(parseSource(body), "content")) : undefined;
  const content = reply.content.map((block: unknown, index) => {
    if (!isToolUse(block)) return block;
    const input = memberOf(sources?.[index], "input");
    return { ...block, input: input ? sourceOf(input, body) : "" };
  });
  const { input_tokens, output_tokens } = isObject(reply.usage) ? reply.usage : {};
  return JSON.stringify({
    ...reply,
    content,
    usage: { input_tokens: input_tokens ?? 0, output_tokens: output_tokens ?? 0 },
  });
}

function isToolUse(block: unknown): block is Record<string, unknown> {
  return isObject(block) && block.type === "tool_use";
}
