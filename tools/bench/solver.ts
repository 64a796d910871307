/** What proving and refuting rules costs: against Z3 merely starting, and as a program grows. */
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { check, memoryFiles } from "@soma/lang";
import { verify } from "@soma/verify";
import { z3 } from "@soma/verify/z3";
import { ROOT, SOMA, scratchFolder } from "../workspace";
import { compare, nodeProcess, type Side } from "./harness";

/** For each example, a line and the bug that takes its place. */
const BUGS: Readonly<Record<string, readonly [string, string]>> = {
  bank: ["_credit(to, cents)", "_credit(to, cents - idiv(cents, 100000))"],
  escrow: ["held.set(id, 0)", "held.set(id, held.get(id) ?? 0)"],
  orders: ["emit order_cancelled(", "emit order_shipped("],
};

const START_Z3 = 'require("z3-solver").init().then(() => process.exit())';

export async function benchSolver(): Promise<void> {
  const baseline = nodeProcess(["-e", START_Z3], () => "", join(ROOT, "packages/verify"));
  const pair = { against: "Z3 starting", baseline, runs: 5, atMost: 10 };
  for (const [name, [line, bug]] of Object.entries(BUGS)) {
    const project = join(ROOT, "examples", name);
    await compare({
      ...pair,
      work: `prove ${name}`,
      subject: nodeProcess([SOMA, "verify", "--strict"], () => "", project),
    });
    const broken = scratchFolder();
    cpSync(project, broken, { recursive: true });
    writeFileSync(join(broken, "app.cell"), readFileSync(join(project, "app.cell"), "utf8").replace(line, bug));
    await compare({ ...pair, work: `refute ${name}`, subject: refuting(broken) });
  }
  const solver = z3();
  const proving = (handlers: number): Side => {
    const { program } = check("app.cell", memoryFiles({ "app.cell": ledgerWith(handlers) }));
    return async () => {
      const start = performance.now();
      const { findings } = await verify(program, { solver });
      const proven = findings.filter(({ property, verdict }) => property === "rule" && verdict === "proven");
      if (proven.length !== program.rules.length) throw new Error(`a rule of ${handlers} handlers is not proven`);
      return { milliseconds: performance.now() - start, result: String(proven.length) };
    };
  };
  await proving(5)();
  await compare({
    work: "5 rules, 50 handlers",
    against: "5 handlers",
    subject: proving(50),
    baseline: proving(5),
    runs: 3,
    atMost: 15,
  });
  await solver.close();
}

function refuting(project: string): Side {
  return () => {
    const start = performance.now();
    const { stdout } = spawnSync(process.execPath, [SOMA, "verify"], { cwd: project, encoding: "utf8" });
    if (!stdout.includes("counterexample, replayed")) throw new Error(`the bug was not found:\n${stdout}`);
    return { milliseconds: performance.now() - start, result: "" };
  };
}

/** Every handler touches what every rule reads, and no two ask the solver the same question. */
function ledgerWith(handlers: number): string {
  const moves = Array.from(
    { length: handlers },
    (_, fee) => `on move_${fee}(from: String, to: String, n: Int) {
      require n > 0 && n + ${fee} <= (free[from] ?? 0) else refused
      free[from] = free[from] - n - ${fee}
      free[to] = (free[to] ?? 0) + ${fee}
      held[to] = (held[to] ?? 0) + n
    }`,
  );
  return `cell Ledger {
    memory { free: Map<String, Int> [persistent]  held: Map<String, Int> [persistent] }
    prove {
      conserved: sum(free.values) + sum(held.values) == old(sum(free.values) + sum(held.values)) except [deposit]
      covered: forall id: (free[id] ?? 0) >= 0
      positive: forall id: !held.has(id) || held[id] > 0
      known: forall id: !held.has(id) || free.has(id)
      growing: forall id: (held[id] ?? 0) >= old(held[id] ?? 0)
    }
    on deposit(to: String, n: Int) { free[to] = (free[to] ?? 0) + abs(n) }
    ${moves.join("\n")}
  }`;
}
