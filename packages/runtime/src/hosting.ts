/** What a server needs beyond `call`: invocations on Soma's own values, events, and ways to read and write values. */

export { EventStream, HttpResponse, statusOfKind } from "./builtins/responses";
export { completeArguments } from "./engine/calling";
export type { ProgramEvent } from "./engine/events";
export type { Job } from "./engine/invocation";
export type { RepeatableJob } from "./engine/once";
export { FatalError } from "./errors";
export { type HostedRuntime, hostProgram } from "./runtime";
export { DeclaredTypes, Misfit } from "./values/declared-types";
export { display } from "./values/display";
export { argumentFromText } from "./values/from-text";
export { fromJson, type JsonContext, toJson } from "./values/json";
export { SomaMap } from "./values/map";
export { isList, type List, type Value, Variant } from "./values/value";
