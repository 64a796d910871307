/** The verifier's findings for the dashboard. It loads only when someone opens that. */
import type { Program } from "@soma/lang";
import { type Finding, verify } from "@soma/verify";
import { siblingLoader } from "../../siblings";

export async function findingsOf(program: Program): Promise<readonly Finding[]> {
  const { findings, errors } = await verify(program, { siblings: () => siblingLoader()(program) });
  if (errors.length > 0) throw new Error("soma.toml has errors, which `soma verify` lists.");
  return findings;
}
