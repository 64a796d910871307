/** OpenAI's chat-completions format, which Ollama and most other providers speak too. */
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { WireFormat } from "./format";

export const CHAT: WireFormat = {
  open: ({ url, model }, send) => createOpenAICompatible({ name: "chat", baseURL: url.origin, fetch: send })(model),
  authorize: (key) => ({ authorization: `Bearer ${key}` }),
  writeArguments: (text) => JSON.stringify(text),
  prepareReply: (body) => body,
  readArguments: (input) => input,
  usage: ({ raw }) => ({ total: raw?.total_tokens, reply: raw?.completion_tokens }),
};
