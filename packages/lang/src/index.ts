/** The front end: `check`, the program that it gives, and the tables that describe the language. */
export type { Builtin, BuiltinEffect } from "./builtins/builtin";
export { BUILTINS } from "./builtins/table";
export { type Checked, check } from "./check";
export { DIAGNOSTIC_AREAS, type DiagnosticCode } from "./diagnostics/catalog";
export type { DiagnosticDefinition, Severity } from "./diagnostics/definition";
export { type DiagnosticJson, diagnosticToJson } from "./diagnostics/json";
export { type Colours, renderDiagnostic } from "./diagnostics/render";
export type { Repair } from "./diagnostics/repairs";
export type { Diagnostic, RelatedSpan } from "./diagnostics/reporter";
export type { Effects } from "./effects/effects";
export { type Explanation, explainDiagnostic } from "./explain";
export type { Manifest, ManifestName, VerifySettings } from "./manifest/manifest";
export type {
  Binding,
  Body,
  CallSite,
  CallTarget,
  EmitSite,
  Local,
  SlotAccess,
  TransitionSite,
  WriteFact,
} from "./model/body";
export {
  type Cell,
  type Edge,
  type Handler,
  type Invariant,
  type Machine,
  type Program,
  qualifiedName,
  type Rule,
  type Slot,
  type SumType,
  type TestRule,
  typeText,
  type VariantDefinition,
} from "./model/program";
export { findCellFiles, findEntry, findPrograms, findProjectFiles } from "./project/discover";
export { diskFiles, type FileSystem, type Files, memoryFiles } from "./project/files";
export { type Location, locate, type SourceFile, type Span, textOf } from "./source/source-file";
export { RESERVED_WORDS } from "./syntax/lexer/token";
export { type CodeNode, childrenOf, walk } from "./syntax/walk";
