/** The model port. `@soma/llm` fits it, and so can a script. The runtime owns the tool loop, one round for each `ask`. */
import type { Manifest } from "@soma/lang";

export type ModelSettings = Manifest["agent"];

export interface Models {
  /** Called when the runtime opens, for each cell that may think. */
  model(settings: ModelSettings): Model;
}

export interface Model {
  /** Set if no real model answers. */
  readonly mock?: string | undefined;
  /** The message of a rejection reaches the program, as an error of the kind `llm`. */
  ask(request: ModelRequest): Promise<ModelReply>;
  /** A mock that gives a test's replies, as slowly as this model's own mocks would. */
  scripted?(replyTo: (request: ModelRequest) => string): Model;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolDescription[];
  /** Absent if the program gave none; a real model is then allowed 2,048. */
  readonly maxTokens: number | undefined;
  /** Whether the reply should be a JSON object. */
  readonly json: boolean;
  /** In milliseconds. */
  readonly timeout: number | undefined;
  /** The name of the cell that thinks. */
  readonly caller?: string;
  readonly signal?: AbortSignal;
}

export type Message =
  | { readonly role: "user"; readonly text: string }
  | { readonly role: "assistant"; readonly text: string; readonly toolCalls: readonly ToolCall[] }
  | { readonly role: "tool"; readonly callId: string; readonly name: string; readonly text: string };

export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
}

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** As the model wrote it, so perhaps not JSON. */
  readonly arguments: string;
}

export interface ModelReply {
  readonly text: string;
  readonly toolCalls: readonly ToolCall[];
  /** As the provider reports them, if it does. */
  readonly totalTokens: number | undefined;
  readonly replyTokens: number | undefined;
  readonly finishReason: string;
}
