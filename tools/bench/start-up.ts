/** How long `check` and `verify` take on a real program of about 100 lines, against Node doing nothing. */
import { join } from "node:path";
import { ROOT, SOMA } from "../workspace";
import { compare, nodeProcess } from "./harness";

const PROJECT = join(ROOT, "examples/escrow");

export async function benchStartUp(): Promise<void> {
  // Exiting with 0 is all that there is to agree on.
  const baseline = nodeProcess(["-e", "0"], () => "");
  for (const command of ["check", "verify --no-solver"]) {
    const subject = nodeProcess([SOMA, ...command.split(" ")], () => "", PROJECT);
    await compare({ work: `soma ${command}`, against: "node -e 0", subject, baseline, runs: 41, atMost: 2 });
  }
}
