/** From a checked program to its report. */
import type { Program } from "@soma/lang";
import type { Finding } from "./findings";
import { proveHandlers } from "./handlers/handlers";
import { type Obligation, reportedAmong } from "./invariants/obligation";
import { machineFindings } from "./properties/machines";
import { unprovenRule } from "./properties/rules";
import { Scope } from "./properties/scope";
import type { Report } from "./report/report";
import type { Proofs } from "./solver/prove";
import type { Replay } from "./solver/replay";
import type { Progress, Solver } from "./solver/solver";

export interface VerifyOptions {
  /** Whether an unproven finding fails the report. */
  readonly strict?: boolean;
  /**
   * Proves rules, and the writes and guards that intervals leave open. It is asked nothing if there are none.
   * `false` declares that no solver is wanted, so that an unproven rule fails only a strict report.
   */
  readonly solver?: Solver | false;
  /** Confirms a run that breaks a rule. Without it no run is looked for, and no rule is ever `failed`. */
  readonly replay?: Replay;
  /** Called before each piece of the solver's work. */
  readonly onProgress?: (progress: Progress) => void;
  /**
   * The other programs that share this one's `soma.toml`. It is called at most once, and only when
   * `[verify]` names something that this program lacks: such a name is no error if one of them has it.
   */
  readonly siblings?: () => Iterable<Program>;
  /** An `AbortSignal`, looked at between checks. */
  readonly signal?: { throwIfAborted(): void };
}

/** Rejects a program that has check errors, since nothing can be proven about it. */
export async function verify(program: Program, options: VerifyOptions = {}): Promise<Report> {
  if (!program.valid) throw new Error("cannot verify a program that has errors: fix what `check` reports first");
  const { siblings = () => [], signal } = options;
  signal?.throwIfAborted();
  const scope = new Scope(program, siblings);
  const errors = scope.unknownNames();
  const findings: Finding[] = [];
  const collect = (source: Iterable<Finding>): void => {
    for (const finding of source) {
      signal?.throwIfAborted();
      findings.push(finding);
    }
  };
  collect(machineFindings(program, scope));
  const handlers = proveHandlers(program, () => signal?.throwIfAborted());
  collect(handlers.findings);
  const { rules, obligations } = await solve(program, handlers.obligations, options);
  collect(reportedAmong(obligations).map(({ finding }) => finding));
  collect(rules);
  return { ok: errors.length === 0 && !findings.some((finding) => fails(finding, options)), findings, errors };
}

async function solve(program: Program, obligations: readonly Obligation[], options: VerifyOptions): Promise<Proofs> {
  const { solver, replay, signal, onProgress } = options;
  if (solver && (program.rules.length > 0 || obligations.some(({ open }) => open))) {
    const { prove } = await import("./solver/prove");
    return prove(program, obligations, { solver, replay, signal, onProgress });
  }
  const reason = solver === false ? "the solver is switched off" : "that takes a solver, and none was given";
  return { rules: program.rules.map((rule) => unprovenRule(rule, reason)), obligations };
}

function fails({ verdict, property }: Finding, { strict = false, solver }: VerifyOptions): boolean {
  if (verdict === "unproven") return strict || (property === "rule" && solver !== false);
  return verdict === "failed";
}
