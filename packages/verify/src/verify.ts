/** From a checked program to its report. */
import type { Program } from "@soma/lang";
import type { Finding } from "./findings";
import { proveHandlers } from "./handlers/handlers";
import { findingsOf } from "./invariants/obligation";
import { machineFindings } from "./properties/machines";
import { ruleFindings } from "./properties/rules";
import { Scope } from "./properties/scope";
import type { Report } from "./report/report";

export interface VerifyOptions {
  /** Whether an unproven finding fails the report. */
  readonly strict?: boolean;
  /** `false` declares that no solver is wanted, so that an unproven rule fails only a strict report. */
  readonly solver?: false;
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
  const { solver, siblings = () => [], signal } = options;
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
  collect(findingsOf(handlers.obligations));
  collect(ruleFindings(program, solver === false));
  return { ok: errors.length === 0 && !findings.some((finding) => fails(finding, options)), findings, errors };
}

function fails({ verdict, property }: Finding, { strict = false, solver }: VerifyOptions): boolean {
  if (verdict === "unproven") return strict || (property === "rule" && solver !== false);
  return verdict === "failed";
}
