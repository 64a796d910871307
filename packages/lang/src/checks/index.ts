/**
 * Every static check that runs on a resolved program.
 * They assume a tree without syntax errors, and say nothing about a name that resolution has already reported.
 */

import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram } from "../model/program";
import { checkAgents } from "./agents";
import { checkAnnotations } from "./annotations";
import { checkArgumentCounts } from "./argument-counts";
import { checkBuffers } from "./buffers";
import { checkCallTargets } from "./call-targets";
import type { Check } from "./check";
import { checkClaims } from "./claims";
import { checkCostBounds } from "./cost";
import { checkDeterminism } from "./determinism";
import { checkDuplicates } from "./duplicates";
import { checkEmits } from "./emits";
import { checkExpressions } from "./expressions";
import { checkFaces } from "./faces";
import { checkGuardVariables } from "./guard-variables";
import { checkHordes } from "./hordes";
import { checkInteriors } from "./interiors";
import { checkInvariants } from "./invariants";
import { checkLoopVariables } from "./loop-variables";
import { checkMachines } from "./machines";
import { checkNativeHandlers } from "./native";
import { checkProperties } from "./properties";
import { checkPurity } from "./purity";
import { checkRules } from "./rules";
import { checkSections } from "./sections";
import { checkSlots } from "./slots";
import { checkStatements } from "./statements";
import { checkStructure } from "./structure";
import { checkTasks } from "./tasks";
import { checkTestCells } from "./test-cells";
import { checkTransitions } from "./transitions";

const CHECKS: readonly Check[] = [
  checkDuplicates,
  checkCallTargets,
  checkArgumentCounts,
  checkEmits,
  checkStatements,
  checkExpressions,
  checkLoopVariables,
  checkFaces,
  checkInteriors,
  checkStructure,
  checkSlots,
  checkProperties,
  checkInvariants,
  checkPurity,
  checkRules,
  checkMachines,
  checkTransitions,
  checkGuardVariables,
  checkAnnotations,
  checkDeterminism,
  checkNativeHandlers,
  checkBuffers,
  checkAgents,
  checkTasks,
  checkHordes,
  checkTestCells,
  checkSections,
  checkClaims,
  checkCostBounds,
];

export function runChecks(program: ResolvedProgram, reporter: Reporter): void {
  for (const check of CHECKS) {
    if (!reporter.full) check(program, reporter);
  }
}
