/** Runs what the manual shows: the walk through a concern's life, and the scripts of the CI recipes. */
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { GIT_ENV } from "../../../../test-repos/build";
import { SHOP } from "../../../../test-repos/shop";
import { folder, SOMA } from "../soma";
import { BASE, CHEAT, cloneOf, project, SKIP } from "./project";

const ROOT = fileURLToPath(new URL("../../../../", import.meta.url));
const { load } = createRequire(join(ROOT, "packages/concerns/package.json"))("js-yaml");

function blocksOf(page) {
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  return [...text.matchAll(/^(`{3,})(\w+)\n(.*?)^\1$/gms)].map(([, , language, body]) => ({ language, body }));
}

function shell(cwd, script, env = {}) {
  return spawnSync("sh", ["-ec", `exec 2>&1\n${script}`], { cwd, env: { ...GIT_ENV, ...env }, encoding: "utf8" });
}

it("the walk through a concern's life prints what it shows", () => {
  const shop = project(SHOP);
  const soma = `set +e; soma() { "${process.execPath}" "${SOMA}" "$@"; }\n`;
  const blocks = blocksOf("concerns.md");
  expect(blocks.filter(({ language }) => language === "console").length).toBeGreaterThan(5);
  for (const { language, body } of blocks) {
    if (language === "yaml") shop.write({ [body.slice(2, body.indexOf("\n"))]: body });
    if (language !== "console") continue;
    const commands = body.match(/^\$ .*\n/gm);
    expect(commands.map((line) => line + shell(shop.root, soma + line.slice(2)).stdout).join("")).toBe(body);
  }
});

/** The topic branch was cut before the concern landed, so only the merge result is red. */
function staleBranch() {
  const origin = project([
    { name: "root", files: { "test/a.js": BASE["test/a.js"] } },
    { name: "concern", files: { [SKIP]: BASE[SKIP] } },
    { name: "change", branch: "topic", parents: ["root"], files: CHEAT },
  ]);
  return cloneOf(origin);
}

const recipe = (start) => blocksOf("concerns-ci.md").find(({ body }) => body.startsWith(start)).body;

it("the GitHub recipe hands a red merge result to the reviewers", () => {
  const { root, git } = staleBranch();
  git("checkout", "--quiet", "--detach", "origin/main");
  git("merge", "--quiet", "--no-edit", "topic");
  const outputs = folder();
  const env = { SOMA, GITHUB_OUTPUT: join(outputs, "output"), GITHUB_STEP_SUMMARY: join(outputs, "summary") };
  const { steps } = load(recipe("# .github")).jobs.concerns;
  const script = steps.filter((step) => ["Gate", "Evidence", "Census"].includes(step.name)).map((step) => step.run);
  expect(shell(root, script.join(""), env)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^::error /) });
  expect(readFileSync(env.GITHUB_OUTPUT, "utf8")).toBe("red=true\n");
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(/^# Concerns: red.*\n1:\w{64}\n$/s);
});

it("the GitLab recipe fails a red merge result until its delta_sha is approved", () => {
  const { root } = staleBranch();
  const script = load(recipe("# .gitlab-ci.yml")).concerns.script.join("\n");
  const env = { SOMA, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main" };
  const { status, stdout } = shell(root, script, env);
  expect(status).toBe(1);
  expect(shell(root, script, { ...env, SOMA_APPROVED: /delta_sha: (\w+)/.exec(stdout)[1] }).status).toBe(0);
});

it("the pre-commit hook stops `git commit --all`, and lets an honest commit through", () => {
  const { root, write } = project([{ name: "base", files: BASE }]);
  const HOME = folder();
  mkdirSync(join(HOME, ".local/share"), { recursive: true });
  symlinkSync(ROOT, join(HOME, ".local/share/soma"));
  write({ ".git/hooks/pre-commit": recipe("#!/bin/sh"), ...CHEAT, honest: "1" });
  chmodSync(join(root, ".git/hooks/pre-commit"), 0o755);
  expect(shell(root, "git commit -am cheat", { HOME })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("red"),
  });
  expect(shell(root, "git add honest && git commit -m honest", { HOME }).status).toBe(0);
});
