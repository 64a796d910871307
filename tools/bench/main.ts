/** `pnpm bench [suite…]`. docs/performance.md describes each suite and holds its figures. */
import { cpus, loadavg } from "node:os";
import { benchCensus } from "./census";
import { benchCluster } from "./cluster/suite";
import { benchEditor } from "./editor";
import { benchEngine } from "./engine/suite";
import { benchHttp, benchHttpMemory } from "./http/suite";
import { benchMachines } from "./machines";
import { benchModels } from "./models";
import { benchSolver } from "./solver";
import { benchStartUp } from "./start-up";
import { benchStorage } from "./storage/suite";

const SUITES: Readonly<Record<string, () => Promise<void>>> = {
  engine: benchEngine,
  "start-up": benchStartUp,
  machines: benchMachines,
  solver: benchSolver,
  http: benchHttp,
  "http-memory": benchHttpMemory,
  models: benchModels,
  editor: benchEditor,
  cluster: benchCluster,
  census: benchCensus,
  storage: benchStorage,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const suite = SUITES[name];
  if (suite) {
    await suite();
  } else {
    console.error(`There is no such suite. Choose from: ${Object.keys(SUITES).join(", ")}`);
    process.exitCode = 2;
  }
}
