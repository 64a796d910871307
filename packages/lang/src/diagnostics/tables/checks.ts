/** The tables of the checks that run on a resolved program. */
import type { DiagnosticTable } from "../definition";
import { HORDE_DIAGNOSTICS, MODEL_DIAGNOSTICS, TASK_DIAGNOSTICS } from "./agents";
import { ANNOTATION_DIAGNOSTICS, NATIVE_DIAGNOSTICS } from "./annotations";
import { CALL_DIAGNOSTICS } from "./calls";
import { DUPLICATE_DIAGNOSTICS } from "./duplicates";
import { FACE_DIAGNOSTICS } from "./faces";
import { MACHINE_DIAGNOSTICS } from "./machines";
import { RULE_DIAGNOSTICS } from "./rules";
import { COST_DIAGNOSTICS, SECTION_DIAGNOSTICS } from "./sections";
import { INVARIANT_DIAGNOSTICS, SLOT_DIAGNOSTICS } from "./slots";
import { STATEMENT_DIAGNOSTICS } from "./statements";
import { SUM_TYPE_DIAGNOSTICS } from "./sum-types";
import { TEST_CELL_DIAGNOSTICS } from "./test-cells";

export const CHECK_DIAGNOSTICS = {
  ...DUPLICATE_DIAGNOSTICS,
  ...CALL_DIAGNOSTICS,
  ...STATEMENT_DIAGNOSTICS,
  ...FACE_DIAGNOSTICS,
  ...SLOT_DIAGNOSTICS,
  ...INVARIANT_DIAGNOSTICS,
  ...RULE_DIAGNOSTICS,
  ...MACHINE_DIAGNOSTICS,
  ...SUM_TYPE_DIAGNOSTICS,
  ...ANNOTATION_DIAGNOSTICS,
  ...NATIVE_DIAGNOSTICS,
  ...MODEL_DIAGNOSTICS,
  ...TASK_DIAGNOSTICS,
  ...HORDE_DIAGNOSTICS,
  ...TEST_CELL_DIAGNOSTICS,
  ...COST_DIAGNOSTICS,
  ...SECTION_DIAGNOSTICS,
} as const;

export const CHECK_AREAS: Readonly<Record<string, DiagnosticTable>> = {
  Duplicates: DUPLICATE_DIAGNOSTICS,
  Calls: CALL_DIAGNOSTICS,
  Statements: STATEMENT_DIAGNOSTICS,
  Faces: FACE_DIAGNOSTICS,
  Slots: SLOT_DIAGNOSTICS,
  Invariants: INVARIANT_DIAGNOSTICS,
  Rules: RULE_DIAGNOSTICS,
  "State machines": MACHINE_DIAGNOSTICS,
  "Sum types": SUM_TYPE_DIAGNOSTICS,
  Annotations: ANNOTATION_DIAGNOSTICS,
  "Native handlers": NATIVE_DIAGNOSTICS,
  "Models and tools": MODEL_DIAGNOSTICS,
  Tasks: TASK_DIAGNOSTICS,
  "Hordes and votes": HORDE_DIAGNOSTICS,
  Tests: TEST_CELL_DIAGNOSTICS,
  Cost: COST_DIAGNOSTICS,
  "Other sections": SECTION_DIAGNOSTICS,
};
