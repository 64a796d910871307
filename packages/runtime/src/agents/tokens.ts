/** What a round of a model costs. A provider's report is believed only where it is not too low to be true. */
import { countCodePoints } from "../values/text";
import type { Message, ModelReply, ModelRequest } from "./model";

export const DEFAULT_MAX_TOKENS = 2048;

const CHARACTERS_PER_TOKEN = 4;

/** Far above any real round, and low enough that sums stay exact. */
const MAX_COUNT = 2 ** 32;

export function estimate(text: string): number {
  return Math.ceil(countCodePoints(text) / CHARACTERS_PER_TOKEN);
}

export function charactersFor(tokens: number): number {
  return tokens * CHARACTERS_PER_TOKEN;
}

export function textOf(message: Message): string {
  const calls = message.role === "assistant" ? message.toolCalls : [];
  return message.text + calls.map((call) => call.name + call.arguments).join("");
}

/** The most that a round can cost if the model keeps to its cap: a token is at least one byte. */
export function worstCase({ system, messages, tools, maxTokens = DEFAULT_MAX_TOKENS }: ModelRequest): number {
  const sent = [system, ...messages.map(textOf), ...tools.map((tool) => JSON.stringify(tool))];
  return sent.reduce((sum, text) => sum + Buffer.byteLength(text) + 8, 16 + Math.min(maxTokens, MAX_COUNT));
}

export interface Usage {
  readonly charge: number;
  readonly replySize: number;
}

/** `sent` is the estimate of the request, for a provider that reports nothing. */
export function usageOf(reply: ModelReply, sent: number): Usage {
  const [total, reported] = [asReported(reply.totalTokens), asReported(reply.replyTokens)];
  const replySize = Math.max(reported ?? 0, estimate(textOf({ role: "assistant", ...reply })));
  const charge = total === undefined ? sent + replySize : total + replySize - (reported ?? replySize);
  return { charge: Math.max(charge, replySize, 1), replySize };
}

function asReported(count: number | undefined): number | undefined {
  return count !== undefined && count > 0 ? Math.min(Math.ceil(count), MAX_COUNT) : undefined;
}
