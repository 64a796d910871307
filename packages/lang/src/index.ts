/** The front end: `check`, the program that it gives, and the tables that describe the language. */
export { type Builtin, type BuiltinEffect, takesArguments } from "./builtins/builtin";
export {
  allowsInt,
  expectedOption,
  HORDE_CALLBACKS,
  HORDE_OPTIONS,
  MAX_ROUNDS,
  type OptionRule,
  type OptionTable,
  THINK_OPTIONS,
  VOTERS,
} from "./builtins/options";
export { BUILTINS } from "./builtins/table";
export { type Checked, check } from "./check";
export { type CostBound, costBounds, formatCost } from "./cost/bounds";
export { type HordeBound, hordeBounds } from "./cost/hordes";
export { DIAGNOSTIC_AREAS, type DiagnosticCode } from "./diagnostics/catalog";
export type { DiagnosticDefinition, Severity } from "./diagnostics/definition";
export { type DiagnosticJson, diagnosticToJson } from "./diagnostics/json";
export { nearest } from "./diagnostics/nearest";
export { type Colours, NO_COLOURS, printable, renderDiagnostic } from "./diagnostics/render";
export { breakBefore, type Repair } from "./diagnostics/repairs";
export { type Diagnostic, type RelatedSpan, Reporter } from "./diagnostics/reporter";
export { callsUnknownLambda, lambdaArgumentOf } from "./effects/call-graph";
export { components } from "./effects/components";
export type { Effects } from "./effects/effects";
export { type Explanation, explainDiagnostic } from "./explain";
export { type Claim, claimsPath } from "./http/claims";
export { type HttpSurface, httpSurfaceOf, mayChangeState } from "./http/surface";
export { DEFAULT_SAMPLE_COUNT, MAX_EXHAUSTIVE_RANGE, MAX_INT_BITS } from "./limits";
export type { Manifest, ManifestName, VerifySettings } from "./manifest/manifest";
export { attributeValues, modelOf } from "./model/agents";
export {
  type Binding,
  type Body,
  builtinOf,
  type CallSite,
  type CallTarget,
  calledHandler,
  type EmitSite,
  isSlotWrite,
  type Local,
  originOf,
  outermostBody,
  type SlotAccess,
  staticTargetOf,
  type TransitionSite,
  type WriteFact,
  withLambdas,
} from "./model/body";
export { allStatesOf, finalStatesOf } from "./model/machine-states";
export {
  acceptsArguments,
  type Cell,
  type Edge,
  type Handler,
  type Invariant,
  isRouter,
  type Machine,
  machineFor,
  type Program,
  qualifiedName,
  type Rule,
  type Slot,
  type SumType,
  sectionsOf,
  type TestRule,
  typeText,
  type VariantDefinition,
} from "./model/program";
export {
  isReplicated,
  objectionsTo,
  replicatedSlotsOf,
  scaleObjectionsOf,
  scaleSettingsOf,
  shardOf,
} from "./model/replication";
export { findCellFiles, findEntry, findPrograms, findProjectFiles, programsAmong } from "./project/discover";
export { diskFiles, type FileSystem, type Files, memoryFiles } from "./project/files";
export {
  type Location,
  lineEndingOf,
  locate,
  oneLineTextOf,
  type SourceFile,
  type Span,
  textOf,
} from "./source/source-file";
export { RESERVED_WORDS } from "./syntax/lexer/token";
export { type CodeNode, childrenOf, namesBoundBy, subpatternsOf, walk } from "./syntax/walk";
