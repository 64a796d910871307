/** `measure.ts FOLDER KEYS fill|bump|audit` prints one sample. A process that only does that shows its memory. */

import fs from "node:fs";
import { join } from "node:path";
import { check, diskFiles } from "@soma/lang";
import { openRuntime, sqlite } from "@soma/runtime";
import { auditData } from "@soma/runtime/data";
import type { Sample } from "../harness";
import { peakMemory } from "../peak-memory";

const CALLS = 1000;

const [folder = "", size, work = ""] = process.argv.slice(2);
const keys = Number(size);
const { program } = check(join(import.meta.dirname, "counters.cell"), diskFiles(fs));
const app = await openRuntime(program, { storage: sqlite(folder) });

/** Each call commits on its own, to a key anywhere in the slot. */
async function bump(): Promise<string> {
  let growth = 0;
  for (let call = 0; call < CALLS; call++) growth += Number(await app.call("bump", Math.floor(Math.random() * keys)));
  return `${growth} new keys`;
}

const WORK: Readonly<Record<string, () => Promise<unknown>>> = {
  fill: () => app.call("fill", keys),
  bump,
  audit: async () => `${(await auditData(program, folder)).length} findings`,
};

const start = performance.now();
const result = String(await WORK[work]?.());
const milliseconds = performance.now() - start;
await app.close();
const sample: Sample = { milliseconds, result, peakBytes: peakMemory() };
console.log(JSON.stringify(sample));
