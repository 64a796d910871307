/** The models of a test that reaches no provider. */
import type { Model, ModelRequest } from "../agents/model";
import { charactersFor } from "../agents/tokens";
import { leadingText } from "../values/text";

export function scriptedModel(replyTo: (request: ModelRequest) => string, configured: Model | undefined): Model {
  return (
    configured?.scripted?.(replyTo) ?? {
      mock: "script",
      ask: async (request) => ({
        text: replyTo(request),
        toolCalls: [],
        totalTokens: undefined,
        replyTokens: undefined,
        finishReason: "stop",
      }),
    }
  );
}

export function echo({ messages, maxTokens }: ModelRequest): string {
  const prompt = messages.at(-1)?.text ?? "";
  return maxTokens === undefined ? prompt : leadingText(prompt, charactersFor(maxTokens));
}
