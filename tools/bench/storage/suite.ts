/** A slot of a million keys against one of a thousand: a read-modify-write costs the same, and an audit no more memory. */
import { join } from "node:path";
import { scratchFolder } from "../../workspace";
import { compare, megabytes, report, type Sample, timeProcess } from "../harness";

type Slot = (work: "fill" | "bump" | "audit") => Sample;

/** SQLite's page cache fills up to 16 MB whatever the size of the data, and the heap's young generation up to 32. */
const MEMORY_ALLOWANCE = { bump: 16 * 2 ** 20, audit: 48 * 2 ** 20 };

export async function benchStorage(): Promise<void> {
  const [large, small] = [filled(1_000_000), filled(1000)];
  const [subject, baseline] = [(): Sample => large("bump"), (): Sample => small("bump")];
  await compare({
    work: "1,000 updates, 1,000,000 keys",
    against: "1,000 keys",
    subject,
    baseline,
    runs: 5,
    atMost: 2,
  });
  reportMemory("updates, extra memory", subject(), baseline(), MEMORY_ALLOWANCE.bump);
  reportMemory("audit, extra memory", large("audit"), small("audit"), MEMORY_ALLOWANCE.audit);
}

function filled(keys: number): Slot {
  const args = ["--import", "tsx", join(import.meta.dirname, "measure.ts"), scratchFolder({}), String(keys)];
  const slot: Slot = (work) => JSON.parse(timeProcess(process.execPath, [...args, work]).result);
  slot("fill");
  return slot;
}

function reportMemory(work: string, large: Sample, small: Sample, allowance: number): void {
  const extra = (large.peakBytes ?? 0) - (small.peakBytes ?? 0);
  const describe = ({ milliseconds, peakBytes = 0 }: Sample): string =>
    `${milliseconds.toFixed(1)} ms, ${megabytes(peakBytes)}`;
  const detail = `${describe(large)}  against 1,000 keys: ${describe(small)}`;
  report(work, detail, megabytes(extra), megabytes(allowance), extra <= allowance);
}
