/** Verifies the concern ledger: its chain, and every row whose inputs are still at hand, by deriving it again. */
import { type Chained, LedgerError } from "@soma/ledger";
import type { HistoryOptions } from "../commits";
import { openWorkspace } from "../files/workspace";
import type { Objects } from "../git/objects";
import type { Repository } from "../git/repository";
import { Refusal } from "../refusal";
import { shortId } from "../text";
import { FireIndex } from "./fires";
import { type ConcernLedger, currentInputs, type Inputs, openConcernLedger } from "./inputs";
import { type CensusRow, deriveRow, malformedField } from "./row";
import { withEarlierVersions } from "./versions";

export interface VerifyLedgerOptions extends HistoryOptions {
  /** Also re-derives from earlier versions of concerns and of the recall set, and fails if a row stays chain-only. */
  readonly strict?: boolean;
  /** A checkpoint taken earlier, which also exposes a rewrite, removed rows and a deleted ledger. */
  readonly expect?: string;
}

export interface LedgerFailure {
  readonly row: number;
  /** Such as `fires.0.outcome`. Null when the line as a whole is at fault. */
  readonly field: string | null;
  readonly message: string;
}

export interface ChainOnlyRow {
  readonly row: number;
  readonly concern_id: string;
  /** Which input changed. */
  readonly reason: string;
}

export interface LedgerVerification {
  readonly path: string;
  readonly status: "verified" | "failed" | "absent";
  /** Up to the first break in the chain, if there is one. */
  readonly rows: number;
  readonly rederived: number;
  readonly chainOnly: readonly ChainOnlyRow[];
  readonly failures: readonly LedgerFailure[];
}

export async function verifyLedger(
  repository: Repository,
  options: VerifyLedgerOptions = {},
): Promise<LedgerVerification> {
  const workspace = await openWorkspace(repository);
  const { git } = workspace;
  const file = await openConcernLedger(workspace);
  return refusingLedgerErrors(async () => {
    const current = await currentInputs(workspace);
    const inputs = options.strict ? await withEarlierVersions(git, file.ledger, current) : current;
    const index = new FireIndex(git, inputs.concerns, options);
    return verifyRows(file, { objects: git.objects, inputs, index }, options);
  });
}

export async function refusingLedgerErrors<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof LedgerError ? new Refusal(error.message) : error;
  }
}

interface Evidence {
  readonly objects: Objects;
  readonly inputs: Inputs;
  readonly index: FireIndex;
}

export async function verifyRows(
  { path, exists, ledger }: ConcernLedger,
  evidence: Evidence,
  { strict, expect }: VerifyLedgerOptions,
): Promise<LedgerVerification> {
  const chainOnly: ChainOnlyRow[] = [];
  const failures: LedgerFailure[] = [];
  let [rows, rederived] = [0, 0];
  const onRow = async (stored: Chained<CensusRow>, row: number): Promise<void> => {
    rows = row;
    const result = await checkRow(stored, row, evidence);
    if (result === undefined) rederived++;
    else if (typeof result === "string") chainOnly.push({ row, concern_id: stored.concern_id, reason: result });
    else failures.push(result);
  };
  const chain = await ledger.verify({ expect, onRow });
  if (!chain.ok) failures.push(chain.break);
  const failed = failures.length > 0 || (strict && chainOnly.length > 0);
  return { path, status: failed ? "failed" : exists ? "verified" : "absent", rows, rederived, chainOnly, failures };
}

export function malformedRow(stored: object, row: number): LedgerFailure | undefined {
  const field = malformedField(stored);
  return field ? { row, field, message: `row ${row}: ${field} is missing, or is not what a census writes` } : undefined;
}

/** Nothing when the row re-derives, the reason when it cannot be tried, and otherwise the failure. */
async function checkRow(
  { prev: _prev, row_sha256: _hash, ...stored }: Chained<CensusRow>,
  row: number,
  evidence: Evidence,
): Promise<LedgerFailure | string | undefined> {
  const malformed = malformedRow(stored, row);
  if (malformed) return malformed;
  const derived = await rederive(stored, evidence);
  if (typeof derived === "string") return derived;
  const difference = firstDifference(stored, derived);
  if (!difference) return undefined;
  const field = difference.path.join(".");
  const [found, wanted] = [difference.stored, difference.derived].map((value) => JSON.stringify(value) ?? "absent");
  return {
    row,
    field,
    message: `row ${row} (${stored.concern_id}): ${field} is ${found}, but re-derives as ${wanted}`,
  };
}

async function rederive(row: CensusRow, { objects, inputs, index }: Evidence): Promise<CensusRow | string> {
  const concern = inputs.concerns.find(({ id, sha256 }) => id === row.concern_id && sha256 === row.concern_sha256);
  if (!concern) return "the concern file changed";
  const recalls = inputs.recalls.filter((recall) => (recall?.sha256 ?? null) === row.inputs.recall_sha256);
  if (recalls.length === 0) return "recall.yaml changed";
  const [seen, log] = [row.inputs.verdicts, inputs.log];
  if (seen && log?.digest(seen.lines) !== seen.sha256) return "the verdict log changed";
  const head = await objects.commit(row.rev_range.head);
  if (!head) return `the head ${shortId(row.rev_range.head)} is not in this repository`;
  const survey = await index.survey(row.rev_range.ref, head, row.rev_range.last);
  if (survey instanceof Refusal) return "the head's rev-list is cut short in this shallow clone";
  const fires = survey.firesOf(concern);
  if (fires instanceof Refusal) return fires.reason;
  const verdicts = seen && log ? { log, lines: seen.lines } : undefined;
  return deriveRow({ ts: row.ts, concern, range: survey.range, fires, recall: recalls[0], verdicts });
}

interface Difference {
  readonly path: string[];
  readonly stored: unknown;
  readonly derived: unknown;
}

function firstDifference(stored: unknown, derived: unknown): Difference | undefined {
  if (stored === derived) return undefined;
  if (!isContainer(stored) || !isContainer(derived) || Array.isArray(stored) !== Array.isArray(derived)) {
    return { path: [], stored, derived };
  }
  const extra = Object.keys(stored).filter((key) => !Object.hasOwn(derived, key));
  for (const key of Object.keys(derived).concat(extra)) {
    const inner = firstDifference(stored[key], Object.hasOwn(derived, key) ? derived[key] : undefined);
    if (inner) return { ...inner, path: [key, ...inner.path] };
  }
  return undefined;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
