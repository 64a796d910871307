/** A row of the concern ledger, and the one function that derives it, for writing and for verifying alike. */
import { type Concern, isRed, type Severity, type State } from "../files/concern";
import { validatorOf } from "../files/document";
import type { Disposition, VerdictLog } from "../files/verdicts";
import type { SetFile } from "../sets/file";
import { sha256 } from "../text";

export const LEDGER_FILE = "concern-ledger.jsonl";
const ROW_SCHEMA = "soma.concern-ledger.v1";

export interface LedgerFire {
  readonly sha: string;
  readonly delta_sha: string;
  readonly expected: boolean;
  readonly disposition: Disposition;
  readonly outcome: "fired" | "fired-and-passed" | "fired-and-overridden";
}

/** Without `prev` and `row_sha256`, which the ledger adds. */
export interface CensusRow {
  readonly schema: typeof ROW_SCHEMA;
  readonly ts: string;
  readonly concern_id: string;
  readonly rev_range: {
    readonly ref: string;
    readonly head: string;
    readonly last: number;
    readonly commits: number;
    readonly hash: string;
  };
  readonly concern_sha256: string;
  readonly state: State;
  readonly severity: Severity;
  readonly fired: number;
  readonly fired_expected: number;
  readonly fired_unexpected: number;
  readonly never_fired: boolean;
  readonly rubric_pass: number;
  readonly rubric_fail: number;
  readonly not_evaluated: number;
  readonly overrides: number;
  readonly fires: readonly LedgerFire[];
  readonly inputs: {
    readonly recall_sha256: string | null;
    readonly verdicts: { readonly lines: number; readonly sha256: string } | null;
  };
}

export interface RowInputs {
  readonly ts: string;
  readonly concern: Concern;
  readonly range: CensusRow["rev_range"];
  readonly fires: readonly Pick<LedgerFire, "sha" | "delta_sha">[];
  readonly recall: SetFile | undefined;
  /** The log, and how many of its lines count. */
  readonly verdicts: { readonly log: VerdictLog; readonly lines: number } | undefined;
}

export function describeRange(ref: string, head: string, last: number, ids: string[]): CensusRow["rev_range"] {
  return { ref, head, last, commits: ids.length, hash: `sha256:${sha256(ids.join("\n"))}` };
}

export function deriveRow(inputs: RowInputs): CensusRow {
  const { ts, concern, range, recall, verdicts } = inputs;
  const fires = describeFires(inputs);
  const tally = (holds: (fire: LedgerFire) => boolean): number => fires.filter(holds).length;
  return {
    schema: ROW_SCHEMA,
    ts,
    concern_id: concern.id,
    rev_range: range,
    concern_sha256: concern.sha256,
    state: concern.state,
    severity: concern.severity,
    fired: fires.length,
    fired_expected: tally((fire) => fire.expected),
    fired_unexpected: tally((fire) => !fire.expected),
    never_fired: fires.length === 0,
    rubric_pass: tally((fire) => fire.disposition === "rubric_pass"),
    rubric_fail: tally((fire) => fire.disposition === "rubric_fail"),
    not_evaluated: tally((fire) => fire.disposition === "not_evaluated"),
    overrides: tally((fire) => fire.outcome === "fired-and-overridden"),
    fires,
    inputs: {
      recall_sha256: recall?.sha256 ?? null,
      verdicts: verdicts ? { lines: verdicts.lines, sha256: verdicts.log.digest(verdicts.lines) ?? "" } : null,
    },
  };
}

function describeFires({ concern, fires, recall, verdicts }: RowInputs): LedgerFire[] {
  // Matching by prefix needs no lookup, so a row does not depend on which other commits a clone happens to hold.
  const introducing = (recall?.entries ?? []).filter((entry) => entry.concerns.includes(concern.id));
  return fires.map(({ sha, delta_sha }) => {
    const disposition = verdicts?.log.disposition(concern.id, delta_sha, verdicts.lines) ?? "not_evaluated";
    const red = isRed(concern.state, concern.severity, disposition === "rubric_fail");
    const outcome = red ? "fired-and-overridden" : disposition === "rubric_pass" ? "fired-and-passed" : "fired";
    return {
      sha,
      delta_sha,
      expected: introducing.some((entry) => sha.startsWith(entry.commit)),
      disposition,
      outcome,
    };
  });
}

function all(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties) };
}

const [text, amount] = [{ type: "string" }, { type: "integer", minimum: 0 }];
const COUNTS = "fired fired_expected fired_unexpected rubric_pass rubric_fail not_evaluated overrides".split(" ");

/** What readers rely on before, or without, re-deriving a row. */
const validate = validatorOf({
  ...all({
    schema: { const: ROW_SCHEMA },
    ts: { type: "string", pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z$" },
    ...Object.fromEntries(["concern_id", "concern_sha256", "state", "severity"].map((field) => [field, text])),
    ...Object.fromEntries(COUNTS.map((field) => [field, amount])),
    rev_range: all({
      ref: text,
      head: { type: "string", pattern: "^[0-9a-f]{40}([0-9a-f]{24})?$" },
      last: { type: "integer", minimum: 1, maximum: Number.MAX_SAFE_INTEGER },
      commits: amount,
    }),
    inputs: all({
      recall_sha256: { type: ["string", "null"] },
      verdicts: { ...all({ lines: amount, sha256: text }), type: ["object", "null"] },
    }),
  }),
});

/** The first field that keeps `row` from being a census row, such as `rev_range.last`. */
export function malformedField(row: object): string | undefined {
  const [error] = validate(row);
  return error && [...error.instancePath.split("/"), error.params.missingProperty].filter(Boolean).join(".");
}
