/** A request in the SDK's terms. */
import { randomUUID } from "node:crypto";
import type { JSONSchema7, LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import { parseObject } from "../json-source";
import { DEFAULT_MAX_TOKENS, type Message, type ModelRequest } from "../round";
import type { WireFormat } from "./format";

/**
 * The SDK takes the arguments of earlier tool calls as values, which would round large integers. It is given
 * placeholders, and the model's own text is put in their place in the finished body.
 */
export class Placeholders {
  readonly #mark = randomUUID();
  readonly #texts: string[] = [];

  /** Arguments that are no object go back as `{}`, or one bad call would have the provider refuse every later round. */
  add(text: string): object {
    return parseObject(text) ? { [this.#mark]: this.#texts.push(text) - 1 } : {};
  }

  fill(body: string, format: WireFormat): string {
    const placeholder = new RegExp(String.raw`"?\{\\?"${this.#mark}\\?":(\d+)\}"?`, "g");
    return body.replace(placeholder, (_, index: string) => format.writeArguments(this.#texts[Number(index)] ?? ""));
  }
}

export function callOptions(request: ModelRequest, placeholders: Placeholders): LanguageModelV3CallOptions {
  const system = systemPrompt(request);
  const messages = request.messages.map((message) => messageOf(message, placeholders));
  return {
    prompt: system === "" ? messages : [{ role: "system", content: system }, ...messages],
    maxOutputTokens: request.maxTokens ?? DEFAULT_MAX_TOKENS,
    responseFormat: request.json ? { type: "json" } : undefined,
    tools: request.tools.map(({ name, description, parameters }) => ({
      type: "function",
      name,
      description,
      inputSchema: parameters as JSONSchema7,
    })),
  };
}

/** OpenAI refuses JSON mode unless some message says "JSON", and Anthropic has no such mode. */
function systemPrompt({ system, messages, json }: ModelRequest): string {
  const texts = [system, messages.findLast(({ role }) => role === "user")?.text ?? ""];
  if (!json || texts.some((text) => /json/i.test(text))) return system;
  return `${system}\n\nReply with one JSON object.`.trimStart();
}

function messageOf(message: Message, placeholders: Placeholders): LanguageModelV3Message {
  const { text } = message;
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text }] };
    case "assistant": {
      const calls = message.toolCalls.map((call) => ({
        type: "tool-call" as const,
        toolCallId: call.id,
        toolName: call.name,
        input: placeholders.add(call.arguments),
      }));
      // Anthropic refuses a blank text block.
      return { role: "assistant", content: text.trim() === "" ? calls : [{ type: "text", text }, ...calls] };
    }
    case "tool": {
      const output = { type: "text" as const, value: text };
      return {
        role: "tool",
        content: [{ type: "tool-result", toolCallId: message.callId, toolName: message.name, output }],
      };
    }
  }
}
