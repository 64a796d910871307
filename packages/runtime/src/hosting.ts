/**
 * What the command, `@soma/server` and `@soma/cluster` need beyond `call`: invocations on Soma's own values, events,
 * ticks, and ways to read and write values. Only `hostProgram` and `HostedRuntime`, as a `Runtime`, are for others.
 */

export { scaleObjectionsOf } from "@soma/lang/internal";
export { approver } from "./agents/approval";
export { usesHordes, usesModels } from "./builtin-use";
export { SelfCall } from "./builtins/http/failures";
export { EventStream, HttpResponse, statusOfKind } from "./builtins/responses";
export { decodePath } from "./command-line";
export { auditAtStart } from "./data/audit";
export { type DataInUse, markDataInUse } from "./data/serving";
export { completeArguments } from "./engine/calling";
export type { ProgramEvent } from "./engine/events";
export { ProgramError } from "./errors";
export type { HordeSummary } from "./hordes/hordes";
export type { Journal } from "./replication/journal";
export type { Letter, Mailbox } from "./replication/mailbox";
export type { Replica, Steps } from "./replication/replica";
export { DIGEST_MODULUS, type Update } from "./replication/versions";
export { type HostedRuntime, hostProgram } from "./runtime";
export { type Election, electByLock, type Leadership, leaderProbe } from "./ticks/leadership";
export { hasTicks, startTicks } from "./ticks/ticks";
export { DeclaredTypes, Misfit } from "./values/declared-types";
export { display } from "./values/display";
export { argumentFromText } from "./values/from-text";
export { fromJson, type JsonContext, RESERVED_KEYS, toJson } from "./values/json";
export { SomaMap } from "./values/map";
export { isList, type List, type Value, Variant } from "./values/value";
