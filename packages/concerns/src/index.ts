/** Rules over changes in a git repository. Functions return data, and throw `Refusal` when they cannot judge. */
export { concernFromTemplate, type InitOptions, type InitReport, initConcern, listTemplates } from "./authoring/init";
export {
  type ConcernList,
  listConcerns,
  type Trial,
  type TryOptions,
  tryConcern,
  type Validation,
  validateConcerns,
} from "./authoring/inspect";
export type { Template } from "./authoring/templates";
export { type CensusOptions, type CensusReport, takeCensus } from "./census/census";
export type { CensusRow, LedgerFire } from "./census/row";
export { type LedgerSummary, readLedger, type Trend, type TrendPoint } from "./census/trends";
export {
  type ChainOnlyRow,
  type LedgerFailure,
  type LedgerVerification,
  type VerifyLedgerOptions,
  verifyLedger,
} from "./census/verify";
export type { HistoryOptions, Progress } from "./commits";
export { type CurateOptions, type CurateStep, type Curation, curate } from "./curate";
export type { ConcernSummary, Severity, State } from "./files/concern";
export {
  type DeltaRequest,
  type DeltaSource,
  parseDelta,
  type StructuralChange,
  type StructuralDelta,
} from "./files/delta";
export { concernSchema, deltaSchema, recallSchema, toleranceSchema } from "./files/schemas";
export type { FileTree } from "./files/tree";
export type { Disposition, RubricFailure } from "./files/verdicts";
export { type CheckOptions, type CheckReport, checkConcerns, type Fire } from "./gate/check";
export { type CanonicalDiff, canonicalDiff, readChangeset } from "./gate/diff";
export type { Note } from "./gate/notes";
export { type ChangeOptions, pullRequestBase } from "./gate/revisions";
export { type OpenOptions, openRepository, type Repository } from "./git/repository";
export { type Problem, Refusal } from "./refusal";
export type { Judge, JudgeContext, JudgeRequest, JudgeSettings, OpenJudge, RubricAnswer } from "./rubric/judge";
export {
  type CommitResult,
  type ConcernResult,
  checkRecall,
  checkTolerance,
  type SetOptions,
  type SetReport,
} from "./sets/evaluate";
export { type Promotion, promoteConcern } from "./sets/promote";
export type { Match, Unscanned } from "./triggers/match";
