/** Runs the scripts of the recipes in docs/concerns-ci.md, as each CI system would. */
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, it } from "vitest";
import { BASE, CHEAT, cloneOf, project, SKIP } from "../../apps/cli/test/concerns/project";
import { GIT_ENV } from "../../test-repos/build";
import { ROOT, SOMA } from "../workspace";
import { blocksOf, folder, read } from "./support";

const { load } = createRequire(join(ROOT, "packages/concerns/package.json"))("js-yaml");

function shell(cwd, script, variables = {}) {
  const programs = folder();
  symlinkSync(SOMA, join(programs, "soma"));
  const env = { ...GIT_ENV, PATH: `${programs}:${GIT_ENV.PATH}`, ...variables };
  return spawnSync("sh", ["-ec", `exec 2>&1\n${script}`], { cwd, env, encoding: "utf8" });
}

/** The topic branch was cut before the concern landed, so only the merge result is red. */
function staleBranch() {
  const origin = project([
    { name: "root", files: { "test/a.js": BASE["test/a.js"] } },
    { name: "concern", files: { [SKIP]: BASE[SKIP] } },
    { name: "change", branch: "topic", parents: ["root"], files: CHEAT },
  ]);
  return cloneOf(origin);
}

const recipe = (start) => blocksOf(read("docs/concerns-ci.md")).find(({ text }) => text.startsWith(start)).text;

it("the GitHub recipe hands a red merge result to the reviewers", () => {
  const { root, git } = staleBranch();
  git("checkout", "--quiet", "--detach", "origin/main");
  git("merge", "--quiet", "--no-edit", "topic");
  const outputs = folder();
  const env = { GITHUB_OUTPUT: join(outputs, "output"), GITHUB_STEP_SUMMARY: join(outputs, "summary") };
  const { steps } = load(recipe("# .github")).jobs.concerns;
  const script = steps.filter((step) => ["Gate", "Evidence", "Census"].includes(step.name)).map((step) => step.run);
  expect(shell(root, script.join(""), env)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^::error /) });
  expect(readFileSync(env.GITHUB_OUTPUT, "utf8")).toBe("red=true\n");
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(/^# Concerns: red.*\n1:\w{64}\n$/s);
});

it("the GitLab recipe fails a red merge result until its delta_sha is approved", () => {
  const { root } = staleBranch();
  const script = load(recipe("# .gitlab-ci.yml")).concerns.script.join("\n");
  const env = { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main" };
  const { status, stdout } = shell(root, script, env);
  expect(status).toBe(1);
  expect(shell(root, script, { ...env, SOMA_APPROVED: /delta_sha: (\w+)/.exec(stdout)[1] }).status).toBe(0);
});

it("the pre-commit hook stops `git commit --all`, and lets an honest commit through", () => {
  const { root, write } = project([{ name: "base", files: BASE }]);
  write({ ".git/hooks/pre-commit": recipe("#!/bin/sh"), ...CHEAT, honest: "1" });
  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  expect(shell(root, "git commit -am cheat")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("red"),
  });
  expect(shell(root, "git add honest && git commit -m honest").status).toBe(0);
});
