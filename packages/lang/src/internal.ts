/** What the packages that are released with this one share. It is no promise: any release may change it. */
export { takesArguments } from "./builtins/builtin";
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
export { type CostBound, costBounds, formatCost } from "./cost/bounds";
export { type HordeBound, hordeBounds } from "./cost/hordes";
export { nearest } from "./diagnostics/nearest";
export { NO_COLOURS, printable } from "./diagnostics/render";
export { breakBefore } from "./diagnostics/repairs";
export { Reporter } from "./diagnostics/reporter";
export { callsUnknownLambda, lambdaArgumentOf } from "./effects/call-graph";
export { components } from "./effects/components";
export { type Claim, claimsPath } from "./http/claims";
export { type HttpSurface, httpSurfaceOf, mayChangeState } from "./http/surface";
export { DEFAULT_SAMPLE_COUNT, MAX_EXHAUSTIVE_RANGE, MAX_INT_BITS } from "./limits";
export { attributeValues, modelOf } from "./model/agents";
export {
  builtinOf,
  calledHandler,
  isSlotWrite,
  originOf,
  outermostBody,
  staticTargetOf,
  withLambdas,
} from "./model/body";
export { allStatesOf, finalStatesOf } from "./model/machine-states";
export { acceptsArguments, isRouter, machineFor, sectionsOf } from "./model/program";
export {
  isReplicated,
  objectionsTo,
  replicatedSlotsOf,
  scaleObjectionsOf,
  scaleSettingsOf,
  shardOf,
} from "./model/replication";
export { programsAmong } from "./project/discover";
export { lineEndingOf, oneLineTextOf } from "./source/source-file";
export { namesBoundBy, subpatternsOf } from "./syntax/walk";
