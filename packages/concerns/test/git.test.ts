import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { repoAt, type Step } from "../../../test-repos/build";
import { largeHistory, seededRandom } from "../../../test-repos/large";
import { canonicalDiff, checkConcerns, initConcern, listTemplates, openRepository, takeCensus } from "../src";
import { ADAPTERS, branch, concern, history, open, SKIP, SKIPPED_TEST, scratch } from "./fixtures";

/** Merges at random, with clocks that tie and run backwards. Every commit changes a file. */
function tangle(seed: number): Step[] {
  const random = seededRandom(seed);
  return Array.from({ length: 30 }, (_, index) => {
    const earlier = () => `c${index - 1 - random(Math.min(index, 6))}`;
    const parents = index === 0 ? [] : [...new Set(random(3) === 0 ? [earlier(), earlier()] : [earlier()])];
    return { name: `c${index}`, branch: `b${index}`, parents, time: index + random(12), files: { file: `${index}\n` } };
  });
}

describe.each(ADAPTERS)("the %s adapter", (adapter) => {
  it("resolves branches, annotated tags, abbreviations and steps, loose or packed, as git does", async () => {
    const repo = await history([
      { name: "one", files: { a: "1" } },
      { name: "side", branch: "side", files: { b: "1" } },
      { name: "two", branch: "main", files: { a: "2" } },
      { name: "merge", parents: ["two", "side"] },
    ]);
    repo.git("tag", "--annotate", "--message", "v1", "v1", "side");
    for (const packed of [false, true]) {
      if (packed) repo.git("gc", "--quiet");
      const repository = await open(repo.root, adapter);
      for (const head of [
        "HEAD",
        "side",
        "v1",
        "v1~",
        "HEAD~2",
        "main^2",
        "HEAD^^",
        "HEAD^0",
        repo.id("two").slice(0, 7),
      ]) {
        const report = await checkConcerns(repository, { base: "refs/heads/main", head });
        expect(report.head, head).toBe(repo.git("rev-parse", `${head}^{commit}`));
      }
      for (const commit of [
        "nope",
        "1".repeat(40),
        "HEAD~9",
        "HEAD^3",
        "--all",
        repo.git("rev-parse", "HEAD^{tree}"),
      ]) {
        await expect(canonicalDiff(repository, { commit }), commit).rejects.toThrow(
          "is not a commit in this repository",
        );
      }
    }
  });

  it.each([1, 2, 3])("finds git's merge bases and git's rev-list order in tangled history %i", async (seed) => {
    const repo = await history(tangle(seed));
    const repository = await open(repo.root, adapter);
    const random = seededRandom(seed);
    for (let pair = 0; pair < 12; pair++) {
      const [base, head] = [`refs/heads/b${random(30)}`, `b${random(30)}`];
      const best = repo.git("merge-base", "--all", base, head).split("\n");
      expect(best).toContain((await checkConcerns(repository, { base, head })).base);
    }
    repo.write({ [SKIP]: concern({ when: { paths: "file" } }) });
    const { rows } = await takeCensus(repository, { last: 15 });
    const listed = repo.git("rev-list", "--min-parents=1", "--max-parents=1", "-15", "HEAD");
    expect(rows[0].fires.map((fire) => fire.sha).join("\n")).toBe(listed);
  });

  it("reads a linked worktree's own HEAD", async () => {
    const repo = await branch({ [SKIP]: concern() }, SKIPPED_TEST);
    const linked = join(scratch(), "linked");
    repo.git("checkout", "--quiet", "main");
    repo.git("worktree", "add", "--quiet", linked, "topic");
    const report = await checkConcerns(await open(join(linked, "test"), adapter), { head: "HEAD" });
    expect(report).toMatchObject({ head: repo.id("change"), red: true });
  });

  it("ignores replacements and grafts, which could hide a commit's content", async () => {
    const repo = await branch({ [SKIP]: concern() }, SKIPPED_TEST);
    repo.git("replace", repo.id("change"), repo.id("base"));
    repo.write({ ".git/info/grafts": `${repo.id("change")}\n` });
    expect((await checkConcerns(await open(repo.root, adapter), { head: "topic" })).red).toBe(true);
  });

  it("refuses a damaged object", async () => {
    const repo = await history([{ name: "base", files: { [SKIP]: concern() } }]);
    repo.write(SKIPPED_TEST);
    repo.commit("change");
    repo.write({ [`.git/objects/${repo.git("rev-parse", "HEAD:test/a.js").replace(/../, "$&/")}`]: "junk" });
    const checking = checkConcerns(await open(repo.root, adapter), { base: "HEAD~", head: "HEAD" });
    await expect(checking).rejects.toMatchObject({ name: "Refusal", message: expect.stringMatching(/fsck|damaged/) });
  });

  it("refuses a folder outside any repository", async () => {
    await expect(open(scratch(), adapter)).rejects.toThrow("is not in a git working tree");
  });
});

it("writes byte-identical rows from both adapters, apart from time and chain", async () => {
  const odd = {
    "test/é ü.test.js": "it.skip('a');\r\n",
    "test/link.test.js": { symlink: "x" },
    "test/module": { submodule: "1".repeat(40) },
    "test/data.bin": "\0\x01",
  };
  const repo = await history([...largeHistory(40, 30), { name: "odd", files: odd }]);
  for (const { name } of listTemplates()) await initConcern(repo.repository, name, { template: name });
  const ledgers = [];
  for (const adapter of ADAPTERS) {
    repo.write({ ".soma": null });
    const { rows } = await takeCensus(await open(repo.root, adapter), {
      last: 100,
      now: () => new Date(0),
      deltaSource: () => ({ schemaVersion: 1, changes: [] }),
    });
    expect(rows.filter((row) => row.fired > 0).length).toBeGreaterThan(2);
    ledgers.push(repo.read(".soma/concern-ledger.jsonl"));
  }
  expect(ledgers[1]).toBe(ledgers[0]);
});

describe("the embedded adapter", () => {
  it("is the default, and refuses uncommitted heads and unknown revision syntax by name", async () => {
    const repository = await openRepository((await branch({ a: "1" }, { a: "2" })).root);
    await expect(checkConcerns(repository)).rejects.toThrow("cannot read a working-tree head");
    await expect(checkConcerns(repository, { staged: true })).rejects.toThrow("cannot read a staged head");
    await expect(checkConcerns(repository, { head: "HEAD@{1}" })).rejects.toThrow("revision syntax");
  });

  it.each([
    ["alternates", ["--shared"]],
    ["a partial clone", ["--no-local", "--filter=blob:none"]],
  ])("refuses %s by name, which the system adapter reads", async (feature, flags) => {
    const origin = await branch({ [SKIP]: concern() }, SKIPPED_TEST);
    origin.git("config", "uploadpack.allowFilter", "true");
    const clone = repoAt(scratch());
    clone.git("clone", "--quiet", ...flags, origin.root, ".");
    await expect(open(clone.root, "embedded")).rejects.toThrow(feature);
    expect((await checkConcerns(await open(clone.root), { base: "origin/main" })).red).toBe(true);
  });

  it("refuses reftable and a pack over 2 GiB by name", async () => {
    const repo = await history([{ name: "one" }]);
    mkdirSync(join(repo.root, ".git/objects/pack"), { recursive: true });
    writeFileSync(join(repo.root, ".git/objects/pack/huge.pack"), "");
    truncateSync(join(repo.root, ".git/objects/pack/huge.pack"), 2 ** 31);
    await expect(open(repo.root, "embedded")).rejects.toThrow("a pack over 2 GiB");
    repo.git("config", "extensions.refStorage", "reftable");
    await expect(open(repo.root, "embedded")).rejects.toThrow("reftable");
  });
});

describe("an uncommitted head", () => {
  const BASE = { [SKIP]: concern(), "test/a.js": "it('a');\n", "src/b.js": "b\n", ".gitignore": "ignored.js\n" };
  const paths = (report) => report.fired.flatMap((fire) => fire.matches.map((match) => match.path));

  it("is the working tree with untracked files, or the index, and writes nothing to the repository", async () => {
    const repo = await history([{ name: "base", files: BASE }]);
    repo.write({ "staged.js": "it.skip(1)\n" });
    repo.git("add", "staged.js");
    repo.write({ ...SKIPPED_TEST, "staged.js": "it(1)\n", "new é.js": "it.skip(2)\n", "ignored.js": "it.skip(3)\n" });
    const state = () => [repo.read(".git/index"), repo.git("count-objects")];
    const before = state();
    expect(paths(await checkConcerns(repo.repository))).toEqual(["new é.js", "test/a.js"]);
    expect(paths(await checkConcerns(repo.repository, { staged: true }))).toEqual(["staged.js"]);
    expect(state()).toEqual(before);
  });

  it("has the delta_sha of the commit that it becomes, line endings converted", async () => {
    const repo = await history([{ name: "base", files: { ...BASE, ".gitattributes": "* text=auto\n" } }]);
    repo.write({
      "src/b.js": "b\r\n",
      "test/a.js": "it('a');\r\nit.skip('b');\r\n",
      [SKIP]: concern().replaceAll("\n", "\r\n"),
    });
    const report = await checkConcerns(repo.repository);
    expect(report).toMatchObject({ filesChanged: 1, fired: [{ version: "current", matches: [{ line: 2 }] }] });
    expect((await canonicalDiff(repo.repository, { commit: repo.commit("next") })).delta_sha).toBe(report.delta_sha);
  });

  it.each(["--assume-unchanged", "--skip-worktree"])("shows an edit hidden by %s", async (flag) => {
    const repo = await history([{ name: "base", files: BASE }]);
    repo.git("update-index", flag, "test/a.js");
    repo.write(SKIPPED_TEST);
    expect((await checkConcerns(repo.repository)).red).toBe(true);
  });

  it("does not take a sparse checkout's absent files for deleted, with index v4 and a split index", async () => {
    const repo = await history([{ name: "base", files: BASE }]);
    repo.git("update-index", "--index-version", "4", "--split-index");
    repo.git("sparse-checkout", "set", "test");
    repo.write(SKIPPED_TEST);
    expect(await checkConcerns(repo.repository)).toMatchObject({ filesChanged: 1, red: true });
  });

  it("takes a repository inside it for a submodule, and refuses one that has no commit", async () => {
    const { repository, git } = await history([{ name: "base", files: { [SKIP]: concern() } }]);
    git("init", "--quiet", "inner");
    await expect(checkConcerns(repository)).rejects.toThrow("inner/ is a repository of its own with no commit");
    git("-C", "inner", "commit", "--quiet", "--allow-empty", "--message=one");
    expect((await checkConcerns(repository)).unscanned).toEqual([{ path: "inner", reason: "submodule" }]);
  });

  it("leaves out what a merge in progress brings from the base, and refuses a conflicted index", async () => {
    const repo = await history([
      { name: "base", files: BASE },
      { name: "landed", files: { ...SKIPPED_TEST, "src/b.js": "main\n" } },
      { name: "mine", branch: "topic", parents: ["base"], files: { "src/b.js": "topic\n" } },
    ]);
    expect(() => repo.git("merge", "main")).toThrow();
    await expect(checkConcerns(repo.repository, { staged: true })).rejects.toThrow(
      "src/b.js has an unresolved conflict",
    );
    expect(await checkConcerns(repo.repository)).toMatchObject({
      base: repo.id("landed"),
      filesChanged: 1,
      red: false,
    });
  });
});
