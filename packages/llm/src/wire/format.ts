/** What differs between wire formats, beyond what the SDK takes care of. */
import type { LanguageModelV3, LanguageModelV3Usage } from "@ai-sdk/provider";
import type { Endpoint } from "../endpoint";

export interface WireFormat {
  /** The SDK's model. It only encodes and decodes: `send` has the address and the key. */
  open(endpoint: Endpoint, send: typeof fetch): LanguageModelV3;
  authorize(key: string): Record<string, string>;
  /** How a tool call's arguments are written in a request's body. */
  writeArguments(text: string): string;
  /** Adjusts a reply's body so that the SDK neither refuses nor alters what the caller must see. */
  prepareReply(body: string): string;
  /** The arguments as the model wrote them, from those that the SDK gives. */
  readArguments(input: string): string;
  usage(usage: LanguageModelV3Usage): { total: unknown; reply: unknown };
}
