/** An append-only, hash-chained JSON Lines file of any row type. */
export { BrokenChainError, type ChainBreak, LedgerError, type LedgerErrorCode } from "./errors";
export { type Ledger, type LedgerOptions, openLedger, type Verification, type VerifyOptions } from "./ledger";
export type { Chained } from "./row";
