/** Every diagnostic, by area. A code is stable: tools may branch on it. */
import type { DiagnosticTable } from "./definition";
import { CHECK_AREAS, CHECK_DIAGNOSTICS } from "./tables/checks";
import { FILE_DIAGNOSTICS } from "./tables/files";
import { HABIT_DIAGNOSTICS } from "./tables/habits";
import { MANIFEST_DIAGNOSTICS } from "./tables/manifest";
import { NAME_DIAGNOSTICS } from "./tables/names";
import { SYNTAX_DIAGNOSTICS } from "./tables/syntax";

export const DIAGNOSTICS = {
  ...FILE_DIAGNOSTICS,
  ...MANIFEST_DIAGNOSTICS,
  ...SYNTAX_DIAGNOSTICS,
  ...HABIT_DIAGNOSTICS,
  ...NAME_DIAGNOSTICS,
  ...CHECK_DIAGNOSTICS,
} as const;

export type DiagnosticCode = keyof typeof DIAGNOSTICS;

/** The same rows under the headings of the reference page. */
export const DIAGNOSTIC_AREAS: Readonly<Record<string, DiagnosticTable>> = {
  Files: FILE_DIAGNOSTICS,
  "soma.toml": MANIFEST_DIAGNOSTICS,
  Syntax: SYNTAX_DIAGNOSTICS,
  "Habits from other languages": HABIT_DIAGNOSTICS,
  Names: NAME_DIAGNOSTICS,
  ...CHECK_AREAS,
};
