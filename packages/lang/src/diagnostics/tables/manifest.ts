import type { DiagnosticTable } from "../definition";

export const MANIFEST_DIAGNOSTICS = {} as const satisfies DiagnosticTable;
