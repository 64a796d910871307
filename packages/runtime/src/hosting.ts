/** What a server needs beyond `call`: invocations on Soma's own values, events, and ways to read and write values. */

export { usesHordes, usesModels } from "./builtin-use";
export { SelfCall } from "./builtins/http/failures";
export { EventStream, HttpResponse, statusOfKind } from "./builtins/responses";
export { decodePath } from "./command-line";
export { auditAtStart, auditData } from "./data/audit";
export { backUpData } from "./data/backup";
export type { DataFinding, DataFindingKind } from "./data/findings";
export { moveInstance, resetInstance } from "./data/migrate";
export { markDataInUse } from "./data/serving";
export { type InstanceView, viewData } from "./data/view";
export { completeArguments } from "./engine/calling";
export type { ProgramEvent } from "./engine/events";
export type { Job } from "./engine/invocation";
export type { RepeatableJob } from "./engine/once";
export { FatalError, ProgramError } from "./errors";
export type { HordeSummary } from "./hordes/hordes";
export { type HostedRuntime, hostProgram } from "./runtime";
export { databaseFile } from "./storage/sqlite/files";
export type { Lock } from "./storage/sqlite/locks";
export { type Election, electByLock, type Leadership, leaderProbe } from "./ticks/leadership";
export { hasTicks, startTicks, type TickOptions, type Ticks } from "./ticks/ticks";
export { DeclaredTypes, Misfit } from "./values/declared-types";
export { display } from "./values/display";
export { argumentFromText } from "./values/from-text";
export { fromJson, type JsonContext, RESERVED_KEYS, toJson } from "./values/json";
export { SomaMap } from "./values/map";
export { isList, type List, type Value, Variant } from "./values/value";
