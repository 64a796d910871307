import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { repoAt } from "../../../../test-repos/build";
import { concern } from "../../../../test-repos/concern";
import { folder, soma } from "../soma";
import { BASE, CHEAT, cloneOf, project, pullRequest, SKIP, withCommand } from "./project";

describe("a change cannot certify itself when it", () => {
  const MOVED = { [SKIP]: null, "notes/concerns/skip.md": concern({ state: "shadow" }) };
  it.each([
    ["edits the concern", { [SKIP]: concern({ when: { added: "never" } }) }, "base versions gating: skip"],
    ["quarantines it", { [SKIP]: concern({ state: "quarantined" }) }, "base versions gating: skip"],
    ["deletes it", { [SKIP]: null }, "base versions gating: skip"],
    [
      "renames it",
      { [SKIP]: null, "docs/concerns/new.md": concern() },
      "[shadow: added in this changeset; does not gate]",
    ],
    ["moves docs_dir", { ...MOVED, "soma.toml": 'docs_dir = "notes"' }, "from docs/concerns to notes/concerns"],
    ["breaks soma.toml", { "soma.toml": "= broken" }, "soma.toml:1: "],
    ["deletes soma.toml", { "soma.toml": null, [SKIP]: null }, "base versions gating: skip"],
    ["adds a nearer soma.toml", { "test/soma.toml": "" }, "moves the project root from . to test"],
    ["adds a NUL byte", { "test/a.js": "//\0\nit.skip('a');\n" }, "test/a.js:2: + it.skip('a');"],
    ["sets -diff in .gitattributes", { ".gitattributes": "* -diff\n*.js binary\n" }, "test/a.js:1: + it.skip('a');"],
    ["converts to CRLF", { "test/a.js": "it.skip('a');\r\n" }, "`test/a.js:1: + it.skip('a');`"],
  ])("%s", (_, change, report) => {
    const { status, stdout, stderr } = pullRequest({ ...CHEAT, ...change }).concerns("check --check", { from: "test" });
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toContain(report);
  });

  it("turns the project's folder into a link to another", () => {
    const repo = pullRequest(
      { api: null, "other/a.js": "it.skip()" },
      { "api/soma.toml": "", [`api/${SKIP}`]: concern() },
    );
    symlinkSync("other", join(repo.root, "api"));
    const run = repo.concerns("check --check", { from: "api", env: { PWD: join(repo.root, "api") } });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("is a symlink") });
  });

  it("turns the project's folder into a submodule", () => {
    const base = { "api/soma.toml": "", [`api/${SKIP}`]: concern() };
    const repo = pullRequest({ api: { submodule: "1".repeat(40) }, ...CHEAT }, base);
    expect(repo.concerns("check --check --project api").status).toBe(1);
    expect(repo.concerns("check --check --project apj").status).toBe(2);
  });

  it("commits files that make the working folder look like a repository of its own", () => {
    const config = "[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n";
    const decoy = {
      "test/HEAD": "ref: refs/heads/main\n",
      "test/config": config,
      "test/objects/x": "",
      "test/refs/x": "",
    };
    expect(pullRequest({ ...CHEAT, ...decoy }).concerns("check --check", { from: "test" }).status).toBe(1);
  });
});

it("treats `state: actve` as active, and fails validate on it", () => {
  const { concerns } = pullRequest(CHEAT, { ...BASE, [SKIP]: concern({ state: "actve" }) });
  expect(concerns("check --check").status).toBe(1);
  expect(concerns("validate")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/skip.md:4: .*Did you mean 'active'/),
  });
});

it("only reports without --check, and passes an honest change and an uncertified concern", () => {
  expect(pullRequest(CHEAT).concerns("check")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Concerns: red"),
  });
  const added = pullRequest({ "docs/concerns/all.md": concern({ when: { paths: "**" } }) }).concerns("check --check");
  expect(added).toMatchObject({ status: 0, stdout: expect.stringContaining("fired: 1\nnot gating: all (shadow)\n") });
});

it("names odd paths as they are, and lists submodules, symlinks and binary files as unscanned", () => {
  const change = {
    "my tests/déjà 日本.js": "it.skip()\n",
    module: { submodule: "1".repeat(40) },
    link: { symlink: "it.skip" },
    "logo.png": "\0it.skip",
  };
  const repo = pullRequest(change);
  const { status, stdout } = repo.concerns("check --check --json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    base: repo.id("base"),
    head: "working-tree",
    delta_sha: JSON.parse(repo.concerns("diff HEAD --json").stdout).delta_sha,
    red: true,
    fired: [
      { id: "skip", version: "current", matches: [{ path: "my tests/déjà 日本.js", line: 1, text: "it.skip()" }] },
    ],
    unscanned: [{ reason: "symlink" }, { reason: "binary" }, { reason: "submodule" }],
  });
});

describe("repository layouts", () => {
  it("a shallow clone is refused with what to fetch, and is enough for a merge result", () => {
    const origin = project([
      { name: "root", files: BASE },
      { name: "fork" },
      { name: "landed", files: { b: "1" } },
      { name: "change", branch: "topic", parents: ["fork"], files: CHEAT },
      { name: "merge", branch: "result", parents: ["landed", "change"], files: CHEAT },
    ]);
    const { concerns, git } = cloneOf(origin, "--depth=1", "--branch=topic");
    const inCi = { env: { GITHUB_BASE_REF: "main" } };
    expect(concerns("check", inCi)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("git fetch origin main:"),
    });
    git("fetch", "--quiet", "--depth=1", "origin", "main:refs/remotes/origin/main");
    for (const run of [concerns("check", inCi), concerns("census --last 1")]) {
      expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("git fetch --unshallow") });
    }
    expect(cloneOf(origin, "--depth=2").concerns("check --check --base HEAD^1").status).toBe(1);
  });

  it("a linked worktree is checked, and its ledger hidden", () => {
    const repo = project([{ name: "root" }, { name: "base", files: BASE }]);
    const linked = withCommand(repoAt(join(folder(), "linked")));
    repo.git("worktree", "add", "--quiet", "-b", "topic", linked.root);
    linked.write(CHEAT);
    expect(linked.concerns("check --check").status).toBe(1);
    expect(linked.concerns("census --last 1").status).toBe(0);
    expect(linked.git("status", "--short")).toBe(" M test/a.js");
  });

  it("a SHA-256 repository works, and the embedded adapter refuses it by name", () => {
    const { concerns, git } = pullRequest(CHEAT, BASE, ["--object-format=sha256"]);
    expect(concerns("check --check").status).toBe(1);
    expect(concerns("diff HEAD").stdout).toBe(`${git("diff", "--full-index", "main")}\n`);
    expect(concerns("census --last 1").status).toBe(0);
    expect(concerns("ledger --verify").stdout).toContain("1 re-derived");
    expect(concerns("list --git embedded")).toMatchObject({ status: 2, stderr: expect.stringContaining("SHA-256") });
  });

  it("a machine with no git program checks commits with the embedded adapter", () => {
    expect(pullRequest(CHEAT).concerns("check --check --head HEAD", { env: { PATH: folder() } }).status).toBe(1);
  });
});

it("takes GitLab's target branch as the base, a delta from a file, and writes each format", () => {
  const base = { [SKIP]: concern({ when: { structure: "api_broken", code: "f($A)" } }) };
  const repo = pullRequest({ "a.js": "f(1);\n" }, base);
  repo.git("update-ref", "refs/remotes/origin/release", "main");
  repo.git("branch", "--force", "main", "topic");
  const changes = [{ kind: "api_broken", path: "a.js", subject: "f", detail: "is gone" }];
  repo.write({ ".git/delta.json": `\uFEFF${JSON.stringify({ schemaVersion: 1, changes })}` });
  const run = (flags) =>
    repo.concerns(`check --check ${flags}`, { env: { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "release" } });
  expect(run("--format github --delta .git/delta.json")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^::error /),
  });
  expect(JSON.parse(run("--format sarif --delta .git/delta.json").stdout).runs[0].results).toHaveLength(2);
  expect(JSON.parse(run("--format json").stdout)).toMatchObject({ fired: [], red: false });
});

it("refuses a language whose grammar is not beside the command, naming the package", () => {
  const repo = pullRequest({ "a.hs": "main = f 1\n" }, { [SKIP]: concern({ when: { code: "f $A" } }) });
  expect(repo.concerns("check --check")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: .*Install @ast-grep\/lang-haskell/),
  });
});

it("costs the other commands nothing: `soma check` loads none of the library", () => {
  const root = folder({ "app.cell": "cell A { }" });
  const loadsLibrary = (...args) => {
    const NODE_V8_COVERAGE = folder();
    soma(root, args, { env: { NODE_V8_COVERAGE } });
    const reports = readdirSync(NODE_V8_COVERAGE).map((name) => readFileSync(join(NODE_V8_COVERAGE, name), "utf8"));
    return reports.some((report) => report.includes('"functionName":"checkConcerns"'));
  };
  expect([loadsLibrary("check"), loadsLibrary("concerns", "templates")]).toEqual([false, true]);
});

it.each([
  ["check --base nope", "'nope' is not a commit"],
  ["check --delta missing.json", "missing.json"],
  ["check --delta docs", "Cannot read docs"],
  ["check --check --base main..topic", "is a range"],
  ["check --staged --head HEAD", "cannot be used with"],
  ["census --last 0", "whole number"],
  ["diff HEAD --base main", "either a commit"],
])("refuses `%s` with exit 2 and no stack trace", (words, cause) => {
  const { status, stdout, stderr } = pullRequest(CHEAT).concerns(words);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});
