/** Proofs about Soma programs. */
export type { Finding, PathCounterexample, Property, Verdict } from "./findings";
export { mergeReports, type Report } from "./report/report";
export { type RenderOptions, renderReport } from "./report/text";
export { type VerifyOptions, verify } from "./verify";
