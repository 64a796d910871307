/** Reads the ledger as each concern's record over time. It checks the chain, and re-derives nothing. */
import { openWorkspace } from "../files/workspace";
import type { Repository } from "../git/repository";
import { compareText } from "../text";
import { openConcernLedger } from "./inputs";
import type { CensusRow } from "./row";
import { type LedgerFailure, malformedRow, refusingLedgerErrors } from "./verify";

/** A row without its list of fires, which is most of its size. */
export type TrendPoint = Omit<CensusRow, "fires"> & { readonly row: number };

export interface Trend {
  readonly id: string;
  /** Oldest first. */
  readonly censuses: readonly TrendPoint[];
}

export interface LedgerSummary {
  readonly path: string;
  readonly status: "intact" | "broken" | "absent";
  /** `<rows>:<row_sha256>`, to keep elsewhere for `verifyLedger`'s `expect`. Null when the ledger is broken. */
  readonly checkpoint: string | null;
  /** From the rows before the failure, if there is one. */
  readonly trends: readonly Trend[];
  readonly failure: LedgerFailure | null;
}

export async function readLedger(repository: Repository): Promise<LedgerSummary> {
  const { path, exists, ledger } = await openConcernLedger(await openWorkspace(repository));
  const points = new Map<string, TrendPoint[]>();
  let malformed: LedgerFailure | undefined;
  const onRow = ({ fires: _fires, ...counts }: CensusRow, row: number): void => {
    malformed ??= malformedRow(counts, row);
    if (malformed) return;
    const censuses = points.get(counts.concern_id) ?? [];
    censuses.push({ row, ...counts });
    points.set(counts.concern_id, censuses);
  };
  const chain = await refusingLedgerErrors(() => ledger.verify({ onRow }));
  const trends = [...points].map(([id, censuses]) => ({ id, censuses })).sort((a, b) => compareText(a.id, b.id));
  if (chain.ok && !malformed) {
    return { path, status: exists ? "intact" : "absent", checkpoint: chain.checkpoint, trends, failure: null };
  }
  return { path, status: "broken", checkpoint: null, trends, failure: malformed ?? (chain.ok ? null : chain.break) };
}
