/** The engine against hand-written JavaScript. */
import { join } from "node:path";
import { compare, report, type Side, timeProcess } from "../harness";
import { WORKLOADS } from "./handwritten";

export async function benchEngine(): Promise<void> {
  const ratios: number[] = [];
  for (const work of Object.keys(WORKLOADS)) {
    const [subject, baseline] = [measured("soma", work), measured("javascript", work)];
    ratios.push((await compare({ work, against: "JavaScript", subject, baseline, runs: 3, atMost: 5 })).ratio);
  }
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  report("geometric mean", "", `${mean.toFixed(2)}×`, "2×", mean <= 2);
}

function measured(side: string, workload: string): Side {
  const args = ["--import", "tsx", join(import.meta.dirname, "measure.ts"), side, workload];
  return () => JSON.parse(timeProcess(process.execPath, args).result);
}
