/** One client for language models: providers, retries, rate limits and mocks. */
export { ModelError, UnknownMockError } from "./errors";
export { type Models, type ModelsOptions, openModels } from "./models";
export type { Message, Model, ModelReply, ModelRequest, Tool, ToolCall } from "./round";
export type { ModelSettings } from "./settings";
