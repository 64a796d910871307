/** `measure.ts soma|javascript WORKLOAD` prints one sample. Each runs in a new process, so that none warms another. */

import fs from "node:fs";
import { join } from "node:path";
import { check, diskFiles } from "@soma/lang";
import { openRuntime } from "@soma/runtime";
import { median, type Sample } from "../harness";
import { peakMemory } from "../peak-memory";
import { WORKLOADS } from "./handwritten";

const CALLS = 9;

const [side, name = ""] = process.argv.slice(2);
const workload = WORKLOADS[name];
if (!workload) throw new Error(`there is no workload ${name}`);

const { program } = check(join(import.meta.dirname, "workloads.cell"), diskFiles(fs));
const app = await openRuntime(program);
const times: number[] = [];
let result: unknown;
for (let call = 0; call < CALLS; call++) {
  const start = performance.now();
  result = side === "soma" ? await app.call(name, workload.size) : workload.run(workload.size);
  times.push(performance.now() - start);
}
const sample: Sample = {
  milliseconds: median(times),
  result: String(result),
  peakBytes: peakMemory(),
};
console.log(JSON.stringify(sample));
