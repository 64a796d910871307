/** Plain key-value stores for tools: JSON files and an HTTP service. Programs themselves run on `Storage`. */
export { toPlain } from "../interop";
export { SomaMap } from "../values/map";
export { Float, type Value, Variant } from "../values/value";
export { type CaseResult, runContract } from "./contract";
export { fileProvider } from "./file";
export { httpProvider } from "./http";
export type { HttpProviderOptions } from "./http-service";
export type { Provider, ProviderSlot } from "./provider";
export { variant } from "./shapes";
