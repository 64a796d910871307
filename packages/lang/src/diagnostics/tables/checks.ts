/** The tables of the checks that run on a resolved program. */
import type { DiagnosticTable } from "../definition";

export const CHECK_DIAGNOSTICS = {} as const;

export const CHECK_AREAS: Readonly<Record<string, DiagnosticTable>> = {};
