/** What can go wrong with a ledger, as data that a caller can branch on. */

export type LedgerErrorCode = "broken_chain" | "invalid_row" | "invalid_checkpoint" | "locked";

export class LedgerError extends Error {
  override readonly name: string = "LedgerError";
  readonly code: LedgerErrorCode;

  constructor(code: LedgerErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** The first place where a ledger stops being trustworthy. */
export interface ChainBreak {
  /** Counted from 1, so it is also the line of the file. */
  readonly row: number;
  /** The field that is wrong, or null when the line as a whole is. */
  readonly field: "prev" | "row_sha256" | null;
  readonly message: string;
}

export class BrokenChainError extends LedgerError {
  override readonly name = "BrokenChainError";
  readonly break: ChainBreak;

  constructor(row: number, field: ChainBreak["field"], cause: string) {
    super("broken_chain", `row ${row}: ${cause}`);
    this.break = { row, field, message: this.message };
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
