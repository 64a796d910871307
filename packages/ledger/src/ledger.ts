/** The ledger as callers see it: append, read and verify, with checkpoints. */
import { resolve } from "node:path";
import { appendRows } from "./append";
import { BrokenChainError, type ChainBreak, LedgerError } from "./errors";
import { readChain } from "./read";
import { type Chained, GENESIS } from "./row";

export interface LedgerOptions {
  /** How long to wait for another process's append before failing with `locked`. Default 30 seconds. */
  readonly lockWaitMs?: number;
}

export interface VerifyOptions<Row> {
  /** A checkpoint taken earlier. The ledger must still begin with the rows that it covered. */
  readonly expect?: string;
  /** Sees each sound row in order, so that a caller's own checks need no second pass. */
  readonly onRow?: (row: Chained<Row>, number: number) => void | Promise<void>;
}

export type Verification =
  | {
      readonly ok: true;
      readonly rows: number;
      /** `<rows>:<row_sha256>`, to keep somewhere else and pass as `expect` later. */
      readonly checkpoint: string;
    }
  | { readonly ok: false; readonly break: ChainBreak };

/** `Row` is the caller's word for what the file holds: the ledger checks the chain, not the fields. */
export interface Ledger<Row extends object> {
  readonly path: string;
  /** Appends all of the rows or none. Its cost does not grow with the ledger, as it checks only the last row. */
  append(rows: readonly Row[]): Promise<Chained<Row>[]>;
  /** Streams the rows, and throws `BrokenChainError` at the first break. A missing file has no rows. */
  rows(): AsyncIterable<Chained<Row>>;
  verify(options?: VerifyOptions<Row>): Promise<Verification>;
}

/** Touches no file until it is used, and holds none open between calls. */
export function openLedger<Row extends object = Record<string, unknown>>(
  file: string,
  options: LedgerOptions = {},
): Ledger<Row> {
  const path = resolve(file);
  const lock = { folder: `${path}.lock`, waitMs: options.lockWaitMs ?? 30_000 };
  const rows = (): AsyncIterable<Chained<Row>> => readChain(path, lock) as AsyncIterable<Chained<Row>>;
  return {
    path,
    rows,
    verify: (verifyOptions = {}) => verify(rows(), verifyOptions),
    async append(added) {
      for (;;) {
        const stored = added.length === 0 ? [] : await appendRows(path, lock, added);
        if (stored) return stored;
        // Only a pass from the start can number the damaged row. It throws, unless the file was mended meanwhile.
        await walk(rows(), {});
      }
    },
  };
}

async function verify<Row>(rows: AsyncIterable<Chained<Row>>, options: VerifyOptions<Row>): Promise<Verification> {
  try {
    return await walk(rows, options);
  } catch (error) {
    if (error instanceof BrokenChainError) return { ok: false, break: error.break };
    throw error;
  }
}

async function walk<Row>(rows: AsyncIterable<Chained<Row>>, options: VerifyOptions<Row>): Promise<Verification> {
  const expected = parseCheckpoint(options.expect ?? `0:${GENESIS}`);
  let count = 0;
  let tip = GENESIS;
  for await (const row of rows) {
    tip = row.row_sha256;
    if (++count === expected.rows && tip !== expected.hash) {
      const cause = "row_sha256 differs from the checkpoint; this row or an earlier one was rewritten";
      throw new BrokenChainError(count, "row_sha256", cause);
    }
    await options.onRow?.(row, count);
  }
  if (count < expected.rows) {
    const cause = `the row is missing; the checkpoint covers ${expected.rows} and the ledger has ${count}`;
    throw new BrokenChainError(count + 1, null, cause);
  }
  return { ok: true, rows: count, checkpoint: `${count}:${tip}` };
}

function parseCheckpoint(checkpoint: string): { rows: number; hash: string } {
  const text = checkpoint.trim();
  if (!/^(0:genesis|[1-9]\d*:[0-9a-f]{64})$/.test(text)) {
    const message = `${JSON.stringify(checkpoint)} is not a checkpoint. One has the form <rows>:<row_sha256>.`;
    throw new LedgerError("invalid_checkpoint", message);
  }
  return { rows: Number.parseInt(text, 10), hash: text.slice(text.indexOf(":") + 1) };
}
