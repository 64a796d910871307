import { describe, expect, it } from "vitest";
import { checkConcerns } from "../src";
import { formatCheck } from "../src/reports";
import { ADAPTERS, branch, check, concern, history, open, SKIP, SKIPPED_TEST } from "./fixtures";

const lines = (report) => formatCheck(report).split("\n");
const kinds = (report) => report.notes.map((note) => note.kind);
const verdict = (delta_sha, pass) => `${JSON.stringify({ concern_id: "skip", delta_sha, pass, question: "Q?" })}\n`;

describe("a concern that is unchanged since the merge base", () => {
  it.each([
    [{ state: "active" }, "active", true],
    [{ state: undefined }, "active", true],
    [{ state: "actve" }, "active", true],
    [{ state: "[shadow]" }, "active", true],
    [{ state: "" }, "active", true],
    [{ severity: "warning" }, "active", true],
    [{ severity: "info" }, "active", false],
    [{ state: "shadow" }, "shadow", false],
    [{ state: "quarantined" }, "quarantined", false],
  ])("with %j is %s, and red is %s", async (keys, state, red) => {
    const report = await check({ [SKIP]: concern(keys) }, SKIPPED_TEST);
    const gating = state === "active";
    expect(report).toMatchObject({ red, fired: [{ id: "skip", state, version: "current", gating }] });
    expect(report.lifecycle.notGating).toEqual(gating ? [] : [{ id: "skip", state }]);
    const summary = lines(report).slice(lines(report).indexOf("fired: 1"));
    expect(summary[1]).toBe(gating ? "not gating: none" : `not gating: skip (${state})`);
    expect(summary[2]).toBe(gating ? "rubric: not evaluated" : "rubric: vacuous (no gating concern fired)");
  });
});

describe("a concern that the changeset touches", () => {
  it("is shadow when added, however active its file says it is", async () => {
    const report = await check({}, { [SKIP]: concern(), ...SKIPPED_TEST });
    expect(report).toMatchObject({ red: false, fired: [{ state: "shadow", stateReason: "added in this changeset" }] });
    expect(lines(report)).toContain("[shadow: added in this changeset; does not gate]");
    expect(kinds(report)).toEqual(["activated", "nothing_gates"]);
  });

  it("is shadow when promoted in the same changeset", async () => {
    const report = await check({ [SKIP]: concern({ state: "shadow" }) }, { [SKIP]: concern(), ...SKIPPED_TEST });
    expect(report).toMatchObject({ red: false, fired: [{ gating: false }], lifecycle: { baseVersionsGating: [] } });
    expect(kinds(report)).toContain("activated");
  });

  it("has two entries, counted once, when one byte differs and both versions fire", async () => {
    const report = await check({ [SKIP]: concern() }, { [SKIP]: `${concern()}\n`, ...SKIPPED_TEST });
    expect(report.fired).toMatchObject([
      { version: "base", state: "active", gating: true },
      { version: "current", state: "shadow", stateReason: "modified in this changeset", gating: false },
    ]);
    const expected = ["fired: 1", "not gating: skip (shadow)", "base versions gating: skip"];
    expect(lines(report)).toEqual(expect.arrayContaining(expected));
    expect(lines(report).filter((line) => line.startsWith("["))).toEqual([
      "[critical; red; base version, since it is modified in this changeset]",
      "[shadow: added in this changeset; does not gate] This is the version modified in this changeset.",
    ]);
  });

  it("stops gating once its deletion has landed", async () => {
    const { repository } = await history([
      { name: "one", files: { [SKIP]: concern() } },
      { name: "two", files: { [SKIP]: null } },
      { name: "three", branch: "topic", files: SKIPPED_TEST },
    ]);
    expect((await checkConcerns(repository, { base: "main" })).red).toBe(false);
    expect((await checkConcerns(repository, { base: "main~" })).red).toBe(true);
  });

  it.each([
    ["invalid", { [SKIP]: concern({ severity: "none" }) }],
    ["a symlink", { [SKIP]: { symlink: "elsewhere" } }],
    ["part of a symlinked folder", { docs: { symlink: "elsewhere" } }],
    ["part of a submodule", { "docs/concerns": { submodule: "1".repeat(40) } }],
    ["upper-case", { [SKIP]: null, "docs/concerns/SKIP.md": concern() }],
  ])("is reported, and gates in its base version, when it becomes %s", async (_, change) => {
    const report = await check({ [SKIP]: concern() }, { ...change, ...SKIPPED_TEST });
    expect(report).toMatchObject({ red: true, lifecycle: { baseVersionsGating: ["skip"] } });
    expect(kinds(report)).toEqual(["invalid"]);
  });

  it("is pointed out when its tolerance rises, as are edits to either set", async () => {
    const sets = { "docs/concerns/recall.yaml": "", "docs/concerns/tolerance/abcdef1.delta.json": "{}" };
    const report = await check({ [SKIP]: concern() }, { [SKIP]: concern({ tolerance: 0.5 }), ...sets });
    expect(kinds(report)).toEqual(["tolerance_raised", "set_edited", "set_edited"]);
  });
});

describe("a merge base that cannot be read", () => {
  const BASE = { [SKIP]: concern(), "docs/concerns/bad.md": "no front matter" };

  it("is refused while the file stays broken, even if the changeset edits it or moves docs_dir", async () => {
    for (const change of [{ a: "1" }, { "docs/concerns/bad.md": "still none" }, { "soma.toml": 'docs_dir = "x"' }]) {
      await expect(check(BASE, change)).rejects.toThrow("docs/concerns/bad.md:1: a concern begins with");
    }
    await expect(check({ docs: { symlink: "x" } }, { a: "1" })).rejects.toThrow("docs: this is a symlink");
    await expect(check({ "soma.toml": "= broken" }, { a: "1" })).rejects.toThrow("soma.toml:1: ");
  });

  it.each([null, concern()])(
    "lets the file's deletion or repair through, and the others still gate (%#)",
    async (fix) => {
      const report = await check(BASE, { "docs/concerns/bad.md": fix, ...SKIPPED_TEST });
      expect(report).toMatchObject({ red: true, lifecycle: { gating: ["skip"] } });
    },
  );

  it("takes docs_dir from before soma.toml broke, and not from the repair", async () => {
    const { repository } = await history([
      { name: "good", files: { "soma.toml": 'docs_dir = "notes"', "notes/concerns/skip.md": concern() } },
      { name: "broken", files: { "soma.toml": "= broken" } },
      { name: "repair", branch: "topic", files: { "soma.toml": 'docs_dir = "empty"', ...SKIPPED_TEST } },
    ]);
    expect((await checkConcerns(repository)).red).toBe(true);
  });
});

describe("the merge base", () => {
  it("certifies, not the base's tip, and a warning names the concerns that it lacks", async () => {
    const { repository, id } = await history([
      { name: "old", files: { a: "1" } },
      { name: "new", files: { [SKIP]: concern(), b: "1" } },
      { name: "mine", branch: "topic", parents: ["old"], files: SKIPPED_TEST },
    ]);
    const report = await checkConcerns(repository);
    expect(report).toMatchObject({ base: id("old"), head: "working-tree", filesChanged: 1, red: false });
    expect(report.notes[0].message).toContain("main has active concerns that the merge base lacks");
  });

  it.each([
    [{ b: "1" }, true],
    [{ [SKIP]: concern({ state: "shadow" }) }, false],
  ])("may be several only when their concerns are identical (%#)", async (files, allowed) => {
    const { repository } = await history([
      { name: "root", files: { [SKIP]: concern() } },
      { name: "left", files: { a: "1" } },
      { name: "right", branch: "topic", parents: ["root"], files },
      { name: "left merge", branch: "main", parents: ["left", "right"] },
      { name: "right merge", branch: "topic", parents: ["right", "left"], files: SKIPPED_TEST },
    ]);
    if (allowed) expect((await checkConcerns(repository)).red).toBe(true);
    else await expect(checkConcerns(repository)).rejects.toThrow("several merge bases");
  });

  it("defaults to origin/HEAD, then main, then master, and cannot be moved by a tag", async () => {
    const repo = await history([
      { name: "one", branch: "master", files: { [SKIP]: concern() } },
      { name: "two", branch: "other" },
      { name: "three", branch: "third" },
      { name: "mine", branch: "topic", files: SKIPPED_TEST },
    ]);
    const base = async () => (await checkConcerns(repo.repository, { head: "HEAD" })).base;
    repo.git("tag", "main", "topic");
    expect(await base()).toBe(repo.id("one"));
    repo.git("branch", "main", "other");
    expect(await base()).toBe(repo.id("two"));
    repo.git("tag", "refs/remotes/origin/HEAD", "topic");
    await expect(base()).rejects.toThrow("can be mistaken for refs/remotes/origin/HEAD");
    repo.git("update-ref", "-d", "refs/tags/refs/remotes/origin/HEAD");
    repo.git("update-ref", "refs/remotes/origin/HEAD", "third");
    expect(await base()).toBe(repo.id("three"));
    await expect(checkConcerns(repo.repository, { base: "main" })).rejects.toThrow("refs/tags/main or refs/heads/main");
  });

  it.each(ADAPTERS)("is not the head itself through a range, or a ref that shadows the head (%s)", async (adapter) => {
    const { root, git, id } = await branch({ [SKIP]: concern() }, SKIPPED_TEST);
    const short = id("change").slice(0, 8);
    git("tag", "topic", "main");
    git("branch", short, "main");
    const repository = await open(root, adapter);
    const refusals = [
      [{ base: "main..HEAD", head: "HEAD" }, "is a range"],
      [{ base: "main...HEAD", head: "HEAD" }, "is a range"],
      [{ base: "main..", head: "HEAD" }, "is not a commit"],
      [{ head: "topic" }, "refs/tags/topic or refs/heads/topic"],
      [{ head: short }, `refs/heads/${short} or ${id("change")}`],
    ];
    for (const [options, cause] of refusals) await expect(checkConcerns(repository, options)).rejects.toThrow(cause);
  });

  it("is not moved by a tag that poses as a merge in progress", async () => {
    const { repository, git } = await history([
      { name: "one", files: { [SKIP]: concern({ when: { paths: "schema", unless_changed: "migration" } }) } },
      { name: "two", files: { migration: "1" } },
      { name: "three", branch: "topic", parents: ["one"], files: { schema: "1" } },
    ]);
    expect((await checkConcerns(repository)).red).toBe(true);
    git("tag", "MERGE_HEAD", "main");
    await expect(checkConcerns(repository)).rejects.toThrow("refs/tags/MERGE_HEAD can be mistaken");
  });

  it("is pointed out when it is the head, as is the next step towards a concern that gates", async () => {
    const { repository, write } = await history([{ name: "one", files: { [SKIP]: concern({ state: "shadow" }) } }]);
    expect((await checkConcerns(repository)).notes).toMatchObject([
      { kind: "nothing_changed", message: expect.stringContaining("--base HEAD~1") },
      { kind: "nothing_gates", message: expect.stringContaining("soma concerns promote skip") },
    ]);
    write({ [SKIP]: concern() });
    expect((await checkConcerns(repository)).notes.at(-1)?.message).toContain("Land this change on main first");
  });

  it("has the same concerns as a working tree that git checked out with CRLF", async () => {
    const { repository, git, write, read } = await history([{ name: "one", files: { [SKIP]: concern() } }]);
    git("config", "core.autocrlf", "true");
    write({ [SKIP]: null, "a.js": "it.skip()\r\n" });
    git("checkout", "--", SKIP);
    expect(read(SKIP)).toContain("\r\n");
    expect(await checkConcerns(repository)).toMatchObject({
      red: true,
      filesChanged: 1,
      fired: [{ version: "current" }],
    });
  });

  it("is refused for unrelated histories", async () => {
    const { repository } = await history([{ name: "one" }, { name: "orphan", branch: "topic", parents: [] }]);
    await expect(checkConcerns(repository)).rejects.toThrow("share no history");
  });

  it("gives a subfolder its own project, with paths relative to the repository root", async () => {
    const base = {
      "api/soma.toml": "[serve]\nunknown = 1\n",
      [`api/${SKIP}`]: concern({ when: { paths: "api/src/*" } }),
    };
    const repo = await branch(base, { "api/src/a": "1" });
    const report = await checkConcerns(await open(`${repo.root}/api/src`));
    expect(report).toMatchObject({ projectRoot: "api", red: true, fired: [{ matches: [{ path: "api/src/a" }] }] });
  });
});

describe("the verdict log", () => {
  it("keeps a logged failure red whatever follows, for that very change, and a pass clears nothing", async () => {
    const repo = await branch(
      { [SKIP]: concern({ severity: "info" }), "docs/concerns/hard.md": concern() },
      SKIPPED_TEST,
    );
    const { delta_sha } = await checkConcerns(repo.repository);
    const redWith = async (log) => {
      repo.write({ ".soma/verdicts.jsonl": log });
      return (await checkConcerns(repo.repository)).fired.map((fire) => fire.red);
    };
    expect(await redWith(verdict("another", false) + verdict(delta_sha, true).replace("skip", "hard"))).toEqual([
      true,
      false,
    ]);
    expect(await redWith(verdict(delta_sha, false) + verdict(delta_sha, true))).toEqual([true, true]);
    await expect(redWith("{}\n")).rejects.toThrow(".soma/verdicts.jsonl:1: ");
  });

  it("never makes a concern red that does not gate", async () => {
    const repo = await branch({ [SKIP]: concern({ state: "shadow" }) }, SKIPPED_TEST);
    repo.write({ ".soma/verdicts.jsonl": verdict((await checkConcerns(repo.repository)).delta_sha, false) });
    expect((await checkConcerns(repo.repository)).red).toBe(false);
  });

  it("cannot be moved, overwritten or linked away by the changeset", async () => {
    const base = { [SKIP]: concern({ severity: "info" }) };
    const repo = await branch(base, { "soma.toml": 'generated_dir = "clean"', ...SKIPPED_TEST });
    repo.write({ ".soma/verdicts.jsonl": verdict((await checkConcerns(repo.repository)).delta_sha, false) });
    expect((await checkConcerns(repo.repository)).red).toBe(true);
    await expect(check(base, { ".soma/verdicts.jsonl": "" })).rejects.toThrow("writes the verdict log");
    await expect(check(base, { ".soma": { symlink: "docs" } })).rejects.toThrow(".soma: this is a symlink");
  });
});

it.each([".soma/concern-ledger.jsonl", ".soma/concern-ledger.jsonl.lock/owner"])(
  "a changeset may not track %s, which a checkout would write over the real one, and may untrack it",
  async (path) => {
    await expect(check({}, { [path]: "" })).rejects.toThrow(`writes the ledger, ${path}`);
    expect((await check({ [path]: "" }, { [path]: null })).red).toBe(false);
  },
);
