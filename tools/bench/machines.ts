/** `soma verify` on large machines: against the SPIN model checker, and against itself at a tenth of the size. */
import { spawnSync } from "node:child_process";
import { SOMA, scratchFolder } from "../workspace";
import { compare, megabytes, nodeProcess, report, type Side, timeProcess } from "./harness";

export async function benchMachines(): Promise<void> {
  if (spawnSync("spin", ["-V"]).error) {
    console.log("skipped: verify against SPIN. Install Debian's `spin` and `gcc` to run it.");
  } else {
    const [subject, baseline] = [somaVerifying(1000), spinVerifying(1000)];
    await compare({ work: "verify, 1,000 states", against: "SPIN", subject, baseline, runs: 5, atMost: 0.1 });
  }
  const [subject, baseline] = [somaVerifying(100_000), somaVerifying(10_000)];
  const work = "verify, 100,000 states";
  const { peakBytes = 0 } = await compare({ work, against: "10,000", subject, baseline, runs: 5, atMost: 12 });
  report(`${work}, memory`, "", megabytes(peakBytes), "1024 MB", peakBytes < 2 ** 30);
}

/** A pipeline in which each stage leads to the next or skips ahead. Every run ends in the last. */
function successorsOf(state: number, size: number): number[] {
  return [state + 1, state + 2 + ((state * 7) % 5)].filter((next) => next < size);
}

function statesOf(size: number): number[] {
  return Array.from({ length: size }, (_, state) => state);
}

function somaVerifying(size: number): Side {
  const edges = statesOf(size).flatMap((state) => successorsOf(state, size).map((next) => `s${state} -> s${next}`));
  const folder = scratchFolder({
    "app.cell": `cell Pipeline {\n state stage {\n  initial: s0\n  ${edges.join("\n  ")}\n }\n}\n`,
    "soma.toml": `[verify]\neventually = ["s${size - 1}"]\n`,
  });
  return nodeProcess([SOMA, "verify"], (output) => verdict(output.includes("VERIFY OK")), folder);
}

/** From source to verdict: generate the verifier, compile it without optimisation, which is fastest, and run it. */
function spinVerifying(size: number): Side {
  const moves = statesOf(size).flatMap((state) =>
    successorsOf(state, size).map((next) => `:: d_step { s == ${state}; s = ${next} }`),
  );
  const model = `int s = 0;
    active proctype stage() { do\n${moves.join("\n")}\n:: s == ${size - 1} -> break\nod }
    ltl finishes { <> (s == ${size - 1}) }\n`;
  const folder = scratchFolder({ "model.pml": model });
  return () => {
    const sample = timeProcess("sh", ["-c", "spin -a model.pml && gcc -O0 -w -o pan pan.c && ./pan -a"], folder);
    return { ...sample, result: verdict(sample.result.includes("errors: 0")) };
  };
}

function verdict(holds: boolean): string {
  return holds ? "holds" : "fails";
}
