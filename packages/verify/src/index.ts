/** Proofs about Soma programs. */
export type { CallsCounterexample, Finding, PathCounterexample, Property, Verdict } from "./findings";
export { mergeReports, type Report } from "./report/report";
export { type RenderOptions, renderReport } from "./report/text";
export type { Replay } from "./solver/replay";
export type { Progress, Solver } from "./solver/solver";
export { type VerifyOptions, verify } from "./verify";
