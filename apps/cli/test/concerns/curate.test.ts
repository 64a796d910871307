import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { buildRepo } from "../../../../test-repos/build";
import { commitSet, concern } from "../../../../test-repos/concern";
import { folder, SOMA, soma } from "../soma";
import { CHEAT, pullRequest } from "./project";

function curate(cwd, env = {}, ...flags) {
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, encoding: "utf8" } as const;
  return spawnSync(process.execPath, [join(dirname(SOMA), "cns.js"), "curate", ...flags], options);
}

/** A project, and a stand-in for `soma` that prints its arguments and exits as it is told. */
function withExits(exits, ...flags) {
  const script = `const words = process.argv.slice(2).join(" ");
    process.stdout.write("ran " + words + "\\n");
    process.exitCode = ${JSON.stringify(exits)}[words] ?? 0;`;
  const root = folder({ "soma.toml": "", "bin/soma.js": script });
  return curate(join(root, "bin"), { SOMA_BIN: "./soma.js" }, ...flags);
}

it("runs verify, recall and tolerance in that order, and exit 3 is reported and passes", () => {
  const { status, stdout } = withExits({ "concerns recall": 3, "concerns tolerance": 3 });
  expect(status).toBe(0);
  expect(stdout.match(/^ran .*/gm)).toEqual(["ran verify", "ran concerns recall", "ran concerns tolerance"]);
  expect(stdout).toContain("Soma: concerns recall not evaluated (exit 3)");
  expect(stdout).toContain("Soma: concerns tolerance not evaluated (exit 3)");
});

it.each([
  ["verify", 1],
  ["concerns recall", 1],
  ["concerns tolerance", 2],
])("fails when `soma %s` exits %i, and still runs every step", (command, exit) => {
  const { status, stdout, stderr } = withExits({ [command]: exit });
  expect([status, stderr]).toEqual([1, `ERROR: 'soma ${command}' failed (exit ${exit})\n`]);
  expect(stdout.match(/^ran /gm)).toHaveLength(3);
});

it("keeps stdout for the summary with --json", () => {
  expect(JSON.parse(withExits({ "concerns recall": 2 }, "--json").stdout)).toMatchObject({
    ok: false,
    steps: [{ status: "passed" }, { command: "concerns recall", exit: 2, status: "failed" }, { status: "passed" }],
  });
});

it("fails on a missing binary, and refuses a folder with no soma.toml", () => {
  const root = folder({ "soma.toml": "" });
  const missing = curate(root, { SOMA_BIN: join(root, "none") });
  expect(missing).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("ERROR: 'soma concerns recall' failed (exit 127)"),
  });
  expect(curate(folder())).toMatchObject({ status: 2, stderr: expect.stringContaining("no soma.toml") });
});

it("finds the soma beside it, passes a project that has only the gate, and fails on a recall miss or a program", () => {
  const { root, write, id } = pullRequest(CHEAT);
  write({ "docs/concerns/recall.yaml": commitSet("expect_fire", [id("change"), "skip"]) });
  const steps = () => JSON.parse(curate(join(root, "test"), {}, "--json").stdout).steps.map((step) => step.exit);
  expect(steps()).toEqual([3, 0, 3]);
  write({ "app.cell": "cell Broken {", "docs/concerns/skip.md": concern({ when: { added: "never" } }) });
  expect(steps()).toEqual([1, 1, 3]);
});

it("fails, as verify does, on a bug hidden in a loop that the solver does not model", () => {
  const bank = (more) => `cell Bank {
    memory { balances: Map<String, Int> [persistent] }
    prove { conserved: sum(balances.values) == old(sum(balances.values)) }
    on transfer(from: String, to: String, cents: Int) {
      balances.set(from, (balances.get(from) ?? 0) - cents)
      balances.set(to, (balances.get(to) ?? 0) + cents)
      ${more}
    }
  }`;
  const skim = "let n = 0  while n < cents { n += 1  if n == 1000000 { balances.set(to, 0) } }";
  const [sound, skimming] = ["", skim].map((more) => folder({ "soma.toml": "", "app.cell": bank(more) }));
  for (const root of [sound, skimming]) buildRepo(root, []);
  expect(curate(sound).status).toBe(0);
  expect(soma(skimming, ["verify"])).toMatchObject({ status: 1, stdout: expect.stringMatching(/⚠.*conserved/) });
  expect(curate(skimming)).toMatchObject({ status: 1, stderr: "ERROR: 'soma verify' failed (exit 1)\n" });
});
