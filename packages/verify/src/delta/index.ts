/** What changed in meaning between two versions of a project. It needs no solver, and is the same on every machine. */
export type { ChangeKind } from "./change";
export { createDeltaSource, type Delta, type DeltaChange, type DeltaRequest, structuralDelta } from "./delta";
export { deltaAsMarkdown, deltaAsText } from "./render";
export type { Tree } from "./snapshot";
