/** The verifier's findings for the dashboard. It loads only when someone opens that. */
import type { Program } from "@soma/lang";
import { type Finding, verify } from "@soma/verify";
import { lazyZ3, replay } from "../../proving";
import { siblingLoader } from "../../siblings";

export async function findingsOf(program: Program): Promise<readonly Finding[]> {
  const solver = lazyZ3();
  const verifying = verify(program, { solver, replay, siblings: () => siblingLoader()(program) });
  // The server lives on, and must not keep the solver's memory.
  const { findings, errors } = await verifying.finally(() => solver.close());
  if (errors.length > 0) throw new Error("soma.toml has errors, which `soma verify` lists.");
  return findings;
}
