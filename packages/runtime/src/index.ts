/** Runs a checked program: its handlers, its stored data and its test cells. */
export type { Message, Model, ModelReply, ModelRequest, ModelSettings, Models, ToolCall } from "./agents/model";
export { SomaError } from "./errors";
export type { Approval, Host } from "./host";
export type { PlainValue } from "./interop";
export { type Breach, replay, type ScriptedCall, type ScriptedRound } from "./rules/replay";
export { openRuntime, type RunOptions, type Runtime, type RuntimeOptions } from "./runtime";
export { memory } from "./storage/memory";
export { type SqliteOptions, sqlite } from "./storage/sqlite/sqlite";
export type { Storage } from "./storage/storage";
export { type RuleResult, runTests, type TestOptions } from "./testing/run-tests";
