/** Every diagnostic, by area. A code is stable: tools may branch on it. */
import type { DiagnosticDefinition, DiagnosticTable } from "./definition";
import { HORDE_DIAGNOSTICS, MODEL_DIAGNOSTICS, TASK_DIAGNOSTICS } from "./tables/agents";
import { ANNOTATION_DIAGNOSTICS, NATIVE_DIAGNOSTICS } from "./tables/annotations";
import { CALL_DIAGNOSTICS } from "./tables/calls";
import { DUPLICATE_DIAGNOSTICS } from "./tables/duplicates";
import { FACE_DIAGNOSTICS } from "./tables/faces";
import { FILE_DIAGNOSTICS } from "./tables/files";
import { HABIT_DIAGNOSTICS } from "./tables/habits";
import { MACHINE_DIAGNOSTICS } from "./tables/machines";
import { MANIFEST_DIAGNOSTICS } from "./tables/manifest";
import { NAME_DIAGNOSTICS } from "./tables/names";
import { RULE_DIAGNOSTICS } from "./tables/rules";
import { COST_DIAGNOSTICS, SECTION_DIAGNOSTICS } from "./tables/sections";
import { INVARIANT_DIAGNOSTICS, SLOT_DIAGNOSTICS } from "./tables/slots";
import { STATEMENT_DIAGNOSTICS } from "./tables/statements";
import { SUM_TYPE_DIAGNOSTICS } from "./tables/sum-types";
import { SYNTAX_DIAGNOSTICS } from "./tables/syntax";
import { TEST_CELL_DIAGNOSTICS } from "./tables/test-cells";

const AREAS = {
  Files: FILE_DIAGNOSTICS,
  "soma.toml": MANIFEST_DIAGNOSTICS,
  Syntax: SYNTAX_DIAGNOSTICS,
  "Habits from other languages": HABIT_DIAGNOSTICS,
  Names: NAME_DIAGNOSTICS,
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
} as const;

/** Each under its heading on the reference page. */
export const DIAGNOSTIC_AREAS: Readonly<Record<string, DiagnosticTable>> = AREAS;

const TABLES = Object.values(DIAGNOSTIC_AREAS);

type Table = (typeof AREAS)[keyof typeof AREAS];
type CodesOf<Each> = Each extends Table ? keyof Each : never;

export type DiagnosticCode = CodesOf<Table>;

/** The row itself, with its texts as literal types. */
export type RowOf<Code, Each = Table> = Each extends Table ? Each[Code & keyof Each] : never;

export function definitionOf(code: DiagnosticCode): DiagnosticDefinition;
export function definitionOf(code: string): DiagnosticDefinition | undefined;
export function definitionOf(code: string): DiagnosticDefinition | undefined {
  return TABLES.find((table) => Object.hasOwn(table, code))?.[code];
}
